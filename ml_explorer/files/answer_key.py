"""A step's answers, for the presenter's own screen and for the handout that has them."""

from ml_explorer.common.text import Message
from ml_explorer.files.staging import StagedStep
from ml_explorer.model.lessons.attempt import Reply, answer_reply, choice_reply
from ml_explorer.model.lessons.lesson import Step


def answer_key(step: Step, staged: StagedStep) -> list[Reply]:
    """Of its question or problem, then why each wrong choice is wrong. Each has the figures it speaks of."""
    if staged.revealed is None:
        return []
    key = [answer_reply(step, staged.numbers)._replace(values=staged.values(step, staged.revealed))]
    if question := step.question:
        at_first = staged.values(step, staged.arrival)
        for number, choice in enumerate(question.choices, 1):
            if choice.why and number != question.answer:
                key.append(choice_reply(question, number)._replace(values=at_first))
    return key


def task_finding(step: Step, staged: StagedStep) -> list[Reply]:
    """What its task shows once it is done, if it says."""
    if not (step.task and step.task.done and staged.solved):
        return []
    return [Reply("right", Message("Solution:"), step.task.done, staged.values(step, staged.solved))]
