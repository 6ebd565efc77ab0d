"""The errors that users can act on. Anything else that escapes the package is a bug."""

from os import PathLike


class DwidError(Exception):
    """Bad input or settings, with a message that is fit to show as it is."""


class InkError(DwidError):
    """Ink, or a list of ink files, that cannot be read. Prints its file, line and cause."""

    def __init__(
        self, cause: str, line: int | None = None, file: str | PathLike[str] | None = None
    ) -> None:
        super().__init__(cause, line, file)
        self.cause, self.line, self.file = cause, line, file

    def in_file(self, file: str | PathLike[str]) -> "InkError":
        """The same error with its file named, unless it names one already."""
        return type(self)(self.cause, self.line, self.file or file)

    def __str__(self) -> str:
        if self.file is None:
            return f"line {self.line}: {self.cause}" if self.line else self.cause
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}"


class NoInkError(InkError):
    """A sound file that holds no writing, such as a README or a page of highlighter marks."""


class NotEnrolledError(DwidError):
    """A writer or a sample that the gallery does not hold."""


class EmptyGalleryError(DwidError):
    """Nobody is enrolled. The file may be absent, or its first enrolment unfinished."""


class StorageError(DwidError):
    """The gallery's file cannot be read or written."""
