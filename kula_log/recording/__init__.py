"""Recording a game as it is played: one recorder, under the prompt, the page and programs."""
