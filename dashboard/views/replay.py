"""Step through the game on show."""

from dashboard import session, widgets
from kula_log.present.narration import outcome

widgets.text(outcome(session.current()))
