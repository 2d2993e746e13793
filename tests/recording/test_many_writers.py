"""Three devices, two servers that are killed, the prompt, an editor and a sync program, at random.

Each event carries a number of its own, by which the model follows it without asking the server.
"""

import os
import random
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from types import SimpleNamespace

import msgspec
import pytest

import kula_log as k
from kula_log.recording import recorder
from kula_log.recording.prompt import PromptSession
from kula_log.recording.screen import plans
from kula_log.recording.screen.changes import Entry
from kula_log.recording.screen.journal import VersionHistory
from kula_log.recording.screen.shared_log import SharedLog

HEADER = "players Ana, Ben\nrules prestige_end 9999\nresume turn 3\nBen has route Fiji > Tonga\n"
LINES = (
    "rot: Ana +{} fish",
    "Ana delivers to Tonga: +{} fish",
    "Ana delivers to Tonga: +{} fish",
    "Ben delivers to Tonga: +{} fish",
    "Ana gives Ben bought large shell, paying {} fish, stood",
    "Ben builds proa: -{} fish",
    "note {} fish",
)
KILLED_AT = (
    (k.Recorder, "_changing"),
    (VersionHistory, "finish"),
)  # before the write, and after it


def numbers(text):
    return [int(number) for number in re.findall(r"(\d+) fish", text)]


def kill(*_, **__):
    raise KeyboardInterrupt


@dataclass
class Sent:
    entry: dict
    named: set  # the events that it adds, takes back or puts back
    seen: set  # those that its author takes to be in the log
    refusal: dict | None = None


@dataclass
class Device:
    name: str
    view: dict
    seen: set = field(default_factory=set)
    outbox: list = field(default_factory=list)
    draft: Sent | None = None


class Model:
    def __init__(self, log, seed, monkeypatch):
        self.log, self.random, self.monkeypatch = log, random.Random(seed), monkeypatch
        log.write_text(HEADER)
        self.servers = [SharedLog(log), SharedLog(log)]
        self.devices = [Device(name, self.view()) for name in "abc"]
        self.ids, self.lines, self.copies = count(1), {}, [HEADER]
        self.written, self.told_saved, self.told_unsaved = set(), set(), set()
        self.last_saved = None
        self.let_go = set()  # taken back by name, or shown as lost and left out
        self.now = datetime(2026, 3, 13, 19)
        for module in plans, recorder:
            monkeypatch.setattr(module, "datetime", SimpleNamespace(now=lambda: self.now))

    def view(self):
        before = self.log.read_bytes()
        view = self.random.choice(self.servers).view("", 1)
        assert self.log.read_bytes() == before
        return view

    def held(self):
        held = numbers(self.log.read_text())
        assert len(held) == len(set(held)), "an event is in the log twice"
        return set(held)

    def new_line(self):
        number = next(self.ids)
        self.lines[number] = self.random.choice(LINES)
        return number, self.lines[number].format(number)

    def entry(self, device, named, **change):
        entry = {"id": f"e{next(self.ids)}", "device": device.name, "change": change}
        return Sent(entry | {"base": device.view["base"]}, set(named), set(device.seen))

    def has_missed_something(self, sent, held):
        """Whether, by the manual, an entry that adds an event must not be saved unasked."""
        (line,) = (self.lines[number] for number in sent.named)
        gone, new = (
            {self.lines[number] for number in some} - {LINES[-1]}
            for some in (sent.seen - held, held - sent.seen)
        )
        joins_another = "gives" in line and any("delivers" in each for each in new)
        return line != LINES[-1] and bool(gone or {LINES[0], line} & new or joins_another)

    def poll(self, device):
        device.view, device.seen = self.view(), self.held()

    def begin_draft(self, device):
        number, line = self.new_line()
        device.draft = device.draft or self.entry(device, [number], do="add", line=line)

    def enter(self, device):
        self.begin_draft(device)
        if device.outbox:
            device.draft.entry["follows"] = device.outbox[-1].entry["id"]
        device.outbox.append(device.draft)
        device.draft = None

    def undo(self, device):
        do = self.random.choice(["undo", "undo", "redo"])
        if not device.outbox and (offer := device.view.get(do)):
            device.outbox.append(self.entry(device, numbers(offer["words"]), do=do, of=offer["of"]))
        elif device.outbox and device.outbox[-1].entry["change"]["do"] == "add":
            last = device.outbox.pop()
            device.outbox.append(self.entry(device, last.named, do="withdraw", of=last.entry["id"]))

    def deliver(self, device, sent):
        """Have a server take an entry, and check what that did to the log."""
        before, do = self.held(), sent.entry["change"]["do"]
        try:
            return self.random.choice(self.servers).save(msgspec.convert(sent.entry, Entry))
        finally:
            if changed := before ^ self.held():
                assert changed == sent.named, "something else was changed"
                assert do != "add" or not self.has_missed_something(sent, before)
                self.written |= changed
                self.let_go = (self.let_go - changed) | (changed & before)
                for other in filter(None, [device, device.draft, *device.outbox]):
                    other.seen = (other.seen | changed) - (changed & before)

    def send(self, device):
        while device.outbox and not (sent := device.outbox[0]).refusal:
            answer, do = self.deliver(device, sent), sent.entry["change"]["do"]
            if refusal := answer.get("refusal"):
                sent.refusal, sent.seen = refusal, self.held()
                assert do != "add" or not sent.named & sent.seen or "taken it out" in str(refusal)
                return
            device.outbox.pop(0)
            if do == "add":
                assert sent.named <= self.held() | self.let_go, "it is called saved, and is not"
                self.told_saved |= sent.named
                self.last_saved = sent
            elif do == "withdraw":
                self.told_unsaved |= sent.named - self.written
            self.poll(device)

    def lose_the_answer(self, device):
        if device.outbox and not device.outbox[0].refusal:
            self.deliver(device, device.outbox[0])

    def kill_the_server(self, device):
        self.view()
        with self.monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(*self.random.choice(KILLED_AT), kill)
            self.lose_the_answer(device)
        self.servers = [SharedLog(self.log), SharedLog(self.log)]

    def answer(self, device):
        if not device.outbox or not (sent := device.outbox[0]).refusal:
            return
        if sent.refusal.get("mayInsist") and self.random.random() < 0.7:
            sent.entry |= {"base": sent.refusal["base"], "follows": "", "insist": True}
            sent.refusal = None
        else:
            self.told_unsaved |= device.outbox.pop(0).named - self.written - self.held()
        self.send(device)

    def deal_with_a_loss(self, device):
        self.poll(device)
        if offer := device.view.get("restore"):
            named, do = numbers(offer["words"]), self.random.choice(["restore", "dismiss"])
            self.deliver(device, self.entry(device, named, do=do, of=offer["of"]))
            self.let_go.update(named if do == "dismiss" else ())

    def type_at_the_prompt(self, _):
        number, line = self.new_line()
        resumed = k.Recorder(self.log)
        PromptSession(self.log, resumed, resumed.table.header, another=False, watching=True).take(
            line
        )
        self.written.add(number)

    def use_an_editor(self, _):
        """Delete a line or correct one, and save with no last line end."""
        self.view()
        lines = self.log.read_text().splitlines()
        if len(lines) > 4:
            at = self.random.choice([-1, self.random.randrange(4, len(lines))])
            corrected = re.sub(r"(delivers) to", r"\1 Fiji >", lines[at])
            lines[at] = self.random.choice([corrected, "# deleted"])
        if not k.replay(k.parse(text := "\n".join(lines), "a.kula")[0]).errors:
            self.log.write_text(text)

    def sync(self, _):
        self.view()
        self.copies.append(self.log.read_text())
        if self.random.random() < 0.5:
            self.log.write_text(self.random.choice(self.copies[-3:]))

    def check(self):
        held = self.held()
        assert not held & self.told_unsaved
        if missing := self.told_saved - held - self.let_go:
            assert missing <= set(numbers(self.view().get("restore", {}).get("words", "")))
            if self.last_saved.named <= missing:  # as a second tab would send it again
                assert "refusal" in self.deliver(self.devices[0], self.last_saved)


WEIGHTS = {
    Model.poll: 4,
    Model.begin_draft: 1,
    Model.enter: 7,
    Model.undo: 2,
    Model.send: 6,
    Model.answer: 7,
    Model.lose_the_answer: 2,
    Model.kill_the_server: 1,
    Model.deal_with_a_loss: 1,
    Model.type_at_the_prompt: 1,
    Model.use_an_editor: 0.5,
    Model.sync: 0.7,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("KULA_EXAMPLES", "6"))))
def test_every_entry_is_in_the_log_once_or_its_author_is_told(log, monkeypatch, seed):
    model = Model(log, seed, monkeypatch)
    for act in model.random.choices(list(WEIGHTS), WEIGHTS.values(), k=250):
        model.now += timedelta(seconds=1)
        act(model, model.random.choice(model.devices))
        model.check()
    for device in model.devices:
        while device.outbox:
            model.send(device)
            model.answer(device)
    model.check()
    assert len(model.told_saved) > 10
