"""Everything that decides what a training run learns. The defaults are the paper's network."""

from dataclasses import dataclass

from dwid_tf.architecture import MAX_LEVEL
from dwid_tf.errors import DwidError
from dwid_tf.settings import Settings, setting


@dataclass(frozen=True)
class Augmentation(Settings):
    """How characters vary from one epoch to the next."""

    drop_segment: float = setting(
        1.0, "Share of characters that go through DropSegment.", within=(0, 1)
    )
    max_shift: float = setting(4.0, "Largest translation, in pixels.", within=(0, 15))
    max_rotation: float = setting(
        2.0, "Largest rotation, in degrees. Slant is a writer's trait.", within=(0, 45)
    )
    max_scaling: float = setting(0.1, "Largest relative change of size.", within=(0, 0.5))
    max_stretch: float = setting(0.0, "Largest relative change of width alone.", within=(0, 0.5))


NO_AUGMENTATION = Augmentation(0, 0, 0, 0, 0)


@dataclass(frozen=True)
class Recipe(Settings):
    """The network's input, its regularisation and its optimiser."""

    level: int = setting(5, "Signature level; 0 is the plain bitmap.", within=(0, MAX_LEVEL))
    dropout: tuple[float, ...] = setting(
        (0.3, 0.4, 0.5, 0.5), "Dropout on the inputs of the last four layers.", within=(0, 0.95)
    )
    dropout_warmup: float = setting(
        0.5, "Share of the run over which dropout rises from nothing to its rates.", within=(0, 1)
    )
    augmentation: Augmentation = Augmentation()
    steps: int = setting(
        10_000, "Length of the whole run, its learning-rate schedule included.", within=(1, 10**9)
    )
    batch_size: int = setting(100, "Characters per step, over all devices.", within=(2, 10_000))
    optimizer: str = setting("muon", "The optimiser.", choices=("muon", "adamw"))
    learning_rate: float = setting(0.005, "The peak learning rate.", within=(0, 10))
    weight_decay: float = setting(0.05, "Decoupled weight decay.", within=(0, 10))
    seed: int = setting(0, "Seeds the weights, the order and every draw.", within=(0, 2**31 - 1))

    def dropout_strength(self, step: int) -> float:
        """The share of the dropout rates that is in force at this step."""
        return min(step / (self.dropout_warmup * self.steps), 1.0) if self.dropout_warmup else 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.dropout) != 4:
            raise DwidError(f"dropout takes four rates, not {len(self.dropout)}")


@dataclass(frozen=True)
class RunOptions(Settings):
    """How a run is carried out. Unlike the recipe, these may change when it resumes."""

    precision: str = setting(
        "auto",
        "Of the large matrix products; auto takes bfloat16 on a CPU that has it.",
        choices=("auto", "float32", "bfloat16"),
    )
    checkpoint_every: int = setting(
        1000, "Steps between checkpoints, each with a validation.", within=(1, 10**9)
    )
