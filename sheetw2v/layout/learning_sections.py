"""Backpropagation, the update, and what the step did. All six variants share them."""

from sheetw2v.engine.model import AFTER
from sheetw2v.layout import logistic_sections, softmax_sections
from sheetw2v.layout.flow import Flow, Show, Wrap
from sheetw2v.layout.notes import notes
from sheetw2v.layout.page import LEFT


def input_role(flow: Flow) -> str:
    return "whole" if flow.step.variant.model == "skipgram" else "sparse"


def backpropagation(flow: Flow) -> None:
    number = "value" if flow.step.variant.objective == "softmax" else "sparse"
    EI = Show("EI", "EI\nSum of Diff", f"{number} EI")
    EH = Show("EH", "np.dot(W2, EI)", "value EH")
    flow.line(*notes(flow, "dW2"))
    h = Show("h", "Hidden Layer", "value hidden")
    flow.equation(h, "np.outer", EI, Wrap(), "=", Show("dW2", "Delta for W2", f"{number} dW2"))
    flow.grid.page_starts.append(flow.row)
    flow.line(*notes(flow, "EH"))
    flow.equation(Show("W2", "Weight (W2)"), Wrap(), "np.dot", EI, "=", EH)
    flow.grid.page_starts.append(flow.row)
    flow.line(*notes(flow, "dW1"))
    dW1 = Show("dW1", "Delta for W1\nnp.outer(w_t, np.dot(W2, EI))", "sparse dW1")
    flow.equation(Show("w_t", "w_t", input_role(flow)), "np.outer", EH, Wrap(), "=", dW1, left=LEFT)


def update(flow: Flow, rate_role: str) -> None:
    for name, role in (("W1", rate_role), ("W2", "")):
        if name == "W2":
            flow.grid.page_starts.append(flow.row)
        flow.line(*notes(flow, f"{name}_new"))
        flow.equation(
            Show(name, f"Weight ({name})", "precise"),
            Wrap(),
            "-",
            Show("learning_rate", "Learning Rate", role),
            "x",
            Show(f"d{name}", f"Delta for {name}", f"precise d{name}"),
            Wrap(),
            "=",
            Show(f"{name}_new", f"Updated Weight ({name})", "precise"),
            left=LEFT,
            aligned=True,
        )


def effect(flow: Flow) -> None:
    flow.line(*notes(flow, "moved"))
    flow.equation(
        Show("vectors", "Vector before", "precise"),
        "",
        Wrap(),
        Show("vectors" + AFTER, "Vector after", "precise"),
        "",
        Wrap(),
        Show("moved", "Moved by", "precise changed"),
        left=LEFT,
    )
    flow.line(*notes(flow, "loss_after"))
    probability = "P(pair is real)" if flow.step.variant.objective == "negative" else "P(true word)"
    flow.equation(
        Show("p_true", f"{probability}\nbefore", "precise"),
        "",
        Show("p_true" + AFTER, f"{probability}\nafter", "precise changed"),
        "",
        "",
        Show("loss", "Loss\nbefore", "precise"),
        "",
        Show("loss" + AFTER, "Loss\nafter", "precise changed"),
        left=LEFT,
    )
    flow.grid.page_starts.append(flow.row)
    flow.line("The working: the forward pass again, with W1_new and W2_new in place of W1 and W2.")
    head = softmax_sections if flow.step.variant.objective == "softmax" else logistic_sections
    head.prediction_again(flow, Show("h" + AFTER, "Hidden Layer", "value hidden", lying=True))
