"""Texts whose word groups are known, and the measure of how well a run finds them."""

import numpy as np

# The defaults were chosen on these. Each text comes with its groups.
TUNED = {
    "kitchen": ("pour tea\npour milk\npour soup\nslice bread\nslice cake\nslice pie", "tea milk soup|bread cake pie"),
    "court": (
        "The king rules the land. The queen rules the land. A man works hard. A woman works hard.",
        "king queen|man woman",
    ),
    "farm": (
        "The cow eats grass. The goat eats grass. The sheep eats grass. A crow flies high. A hawk flies high. "
        "A lark flies high. We drive the truck home. We drive the tractor home.",
        "cow goat sheep|crow hawk lark|truck tractor",
    ),
    "week": (
        "On monday we study maths. On tuesday we study physics. On friday we study history. "
        "In june they visit rome. In july they visit paris. In august they visit oslo.",
        "monday tuesday friday|maths physics history|june july august|rome paris oslo",
    ),
    "music": (
        "She plays the violin well. She plays the flute well. He plays the piano well. They paint walls red. "
        "They paint walls blue. They paint doors green. They paint doors red.",
        "violin flute piano|red blue green|walls doors",
    ),
    "weather": (
        "Cold rain falls today. Cold snow falls today. Cold hail falls tonight. Warm bread smells good. "
        "Warm coffee smells good. Warm toast smells great.",
        "rain snow hail|bread coffee toast",
    ),
    "school": (
        "Teachers mark essays. Teachers mark exams. Tutors mark essays. Tutors mark exams. Pupils read books. "
        "Pupils read poems. Students read books. Students read poems.",
        "teachers tutors|essays exams|pupils students|books poems",
    ),
    "harbour": (
        "A ship sails into port at dawn. A boat sails into port at dusk. A ferry sails into harbour at noon. "
        "My aunt buys fresh cod there. My uncle buys fresh crab there. My cousin buys fresh eel there.",
        "ship boat ferry|dawn dusk noon|aunt uncle cousin|cod crab eel|port harbour",
    ),
}
# No default was chosen on these. Their groups follow from the windows alone, which a test checks.
HELD_OUT = {
    "garden": (
        "Red roses bloom in spring. Red tulips bloom in spring. Red lilies bloom in summer. "
        "Tall oaks shade the lawn. Tall elms shade the lawn. Tall pines shade the path.",
        "roses tulips lilies|oaks elms pines|spring summer|lawn path",
    ),
    "sport": (
        "Two girls kick a ball. Two boys kick a ball. Two women kick a stone. "
        "Our fans cheer each goal. Our crowds cheer each goal. Our friends cheer each save.",
        "girls boys women|fans crowds friends|ball stone|goal save",
    ),
    "travel": (
        "I take a bus to town. I take a tram to town. I take a taxi to town. "
        "We pack warm coats today. We pack warm boots today. We pack warm gloves today.",
        "bus tram taxi|coats boots gloves",
    ),
    "clinic": (
        "The doctor treats a cough. The nurse treats a fever. The medic treats a rash. One baker sells some rolls. "
        "One grocer sells some plums. One farmer sells some eggs.",
        "doctor nurse medic|cough fever rash|baker grocer farmer|rolls plums eggs",
    ),
}


def share_by_own_kind(run, groups):
    """Of the words in the groups, the share whose nearest word of the whole vocabulary is in the same group."""
    kinds = [group.split() for group in groups.split("|")]
    return np.mean([run.most_similar(word, 1).index[0] in kind for kind in kinds for word in kind])


def planted_text(length, distinct=2500, classes=25, seed=0):
    """Sentences in which each class of words is followed by one of three others. Word `w7` is of class 7 % classes.

    Within a class, frequencies follow Zipf's law.
    """
    rng = np.random.default_rng(seed)
    followers = np.array([rng.choice(classes, 3, replace=False) for _ in range(classes)])
    kinds = np.empty((length // 12, 12), dtype=int)
    kinds[:, 0] = rng.integers(classes, size=len(kinds))
    for place in range(1, 12):
        kinds[:, place] = followers[kinds[:, place - 1], rng.integers(3, size=len(kinds))]
    mass = 1 / np.arange(1, distinct // classes + 1)
    words = kinds + classes * rng.choice(len(mass), kinds.shape, p=mass / mass.sum())
    return "\n".join(" ".join(f"w{word}" for word in sentence) for sentence in words.tolist())


def share_by_planted_class(run, classes=25):
    """Of the words seen five times, the share whose nearest such word is of the same class."""
    vectors = run.vectors[run.corpus.counts >= 5]
    kinds = np.array([int(word[1:]) % classes for word in vectors.index])
    directions = vectors.to_numpy() / np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.mean(kinds[(directions @ directions.T - 2 * np.eye(len(kinds))).argmax(axis=1)] == kinds)
