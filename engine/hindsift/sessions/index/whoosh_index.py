"""All use of Whoosh. An index here is one document, a whole part, and each of its terms has a payload."""

import shutil
import struct
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def _quietly() -> Iterator[None]:
    """Whoosh 2.7.4 has escapes and comparisons that Python warns about when it first compiles them."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        yield


with _quietly():
    from whoosh.codec.base import PostingsWriter
    from whoosh.codec.whoosh3 import W3Codec
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.filestore import FileStorage
    from whoosh.filedb.filetables import OrderedHashReader, OrderedHashWriter
    from whoosh.formats import Format
    from whoosh.matching import ListMatcher
    from whoosh.reading import TermNotFound

_FIELD = "grams"
_GRAMS_INDEX = "MAIN"
_POSTING_HEADER = struct.Struct("<II")  # document, checksum
_EXTENT = struct.Struct("!qi")  # of its posting: the end of each entry in the term dictionary
_FIELD_NUMBER_BYTES = 2  # before each term
_SORTING_MEGABYTES = 192


def write_payloads(
    folder: Path, payloads: Iterable[tuple[bytes, bytes]], check: Callable[[], None], name: str = _GRAMS_INDEX
) -> None:
    """Each term with its payload, as the folder's index of this name. `check` is called often and may raise."""
    with _quietly():
        from whoosh.writing import SegmentWriter

    index = FileStorage(str(folder), supports_mmap=False).create_index(Schema(**{_FIELD: GramField()}), name)
    # The folder is new and ours alone, so it needs no lock file.
    writer = SegmentWriter(index, _lk=False, codec=PayloadCodec(check), compound=False, limitmb=_SORTING_MEGABYTES)
    try:
        writer.add_document(**{_FIELD: payloads})
        writer.commit()
    except BaseException:
        with suppress(Exception):  # the first error is the one to tell
            writer.cancel()
        raise


def copy_grams(source: Path, target: Path, changed: Mapping[bytes, bytes | None], check: Callable[[], None]) -> None:
    """The same index with other payloads for some grams. Those changed to None leave no trace."""
    [terms], [postings] = (source.glob(f"{_GRAMS_INDEX}*{end}") for end in (W3Codec.TERMS_EXT, W3Codec.POSTS_EXT))
    for path in {*source.glob(f"*{_GRAMS_INDEX}*")} - {terms, postings}:
        shutil.copyfile(path, target / path.name)
    with (
        postings.open("rb") as old_postings,
        (target / postings.name).open("wb") as new_postings,
        closing(OrderedHashReader.open(FileStorage(str(source), supports_mmap=False), terms.name)) as old_terms,
        closing(OrderedHashWriter(FileStorage(str(target)).create_file(terms.name))) as new_terms,
    ):
        new_terms.extras["fieldmap"], offset = old_terms.extras["fieldmap"], 0
        # Postings lie in the order of their terms.
        for key, entry in old_terms.items():
            posting = old_postings.read(_EXTENT.unpack(entry[-_EXTENT.size :])[1])
            if (gram := key[_FIELD_NUMBER_BYTES:]) in changed:
                check()
                if (payload := changed[gram]) is None:
                    continue
                posting = _posting(0, payload)
            new_terms.add(key, entry[: -_EXTENT.size] + _EXTENT.pack(offset, len(posting)))
            offset += new_postings.write(posting)


def _posting(document: int, payload: bytes) -> bytes:
    return _POSTING_HEADER.pack(document, zlib.crc32(payload)) + payload


class PayloadReader:
    def __init__(self, folder: Path, name: str = _GRAMS_INDEX) -> None:
        # With mapping on, Whoosh copies the index into memory.
        self._reader = FileStorage(str(folder), supports_mmap=False, readonly=True).open_index(name).reader()

    def payload(self, term: bytes) -> bytes | None:
        try:
            return bytes(self._reader.postings(_FIELD, term).value())
        except TermNotFound:
            return None

    def close(self) -> None:
        self._reader.close()


class GramField(FieldType):  # type: ignore[misc]
    """Its value is ready-made grams with their payloads. Indexes on disk name this class."""

    def __init__(self) -> None:
        super().__init__(Format(), analyzer=None)

    def index(self, value: Iterable[tuple[bytes, bytes]], **_: Any) -> Iterator[tuple[bytes, int, float, bytes]]:
        return ((gram, 1, 1.0, payload) for gram, payload in value)


class PayloadCodec(W3Codec):  # type: ignore[misc]
    """Whoosh's term dictionary, with each payload stored as it is. Indexes on disk name this class.

    The standard postings are pickled as text and deflated, which takes longer than the rest of a look-up.
    """

    length_stats = False

    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self._check = check

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return PayloadCodec, ()

    def postings_writer(self, dbfile: Any, byteids: bool = False) -> "_PayloadWriter":
        return _PayloadWriter(dbfile, self._check)

    def postings_reader(self, dbfile: Any, terminfo: Any, format_: Any, term: Any = None, scorer: Any = None) -> Any:
        offset, (length,) = terminfo.extent()  # Whoosh leaves the length in its tuple
        posting = dbfile.get(offset, length)
        document, checksum = _POSTING_HEADER.unpack_from(posting)
        payload = posting[_POSTING_HEADER.size :]
        if zlib.crc32(payload) != checksum:
            raise ValueError("a payload does not match its checksum")
        return ListMatcher([document], values=[payload], format=format_, scorer=scorer, term=term, terminfo=terminfo)


class _PayloadWriter(PostingsWriter):  # type: ignore[misc]
    def __init__(self, dbfile: Any, check: Callable[[], None]) -> None:
        self._write = dbfile.raw_file().write
        self._offset = dbfile.tell()
        self._check = check

    def start_postings(self, format_: Any, terminfo: Any) -> None:
        self._terminfo = terminfo

    def add_posting(self, id_: int, weight: float, vbytes: bytes, length: int | None = None) -> None:
        written = self._write(_posting(id_, vbytes))
        self._terminfo.add_posting(id_, weight)
        self._terminfo.set_extent(self._offset, written)
        self._offset += written

    def finish_postings(self) -> Any:
        self._check()
        return self._terminfo
