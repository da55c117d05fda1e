"""Telling a file's format from its first bytes or, where they do not say, from its ending."""

import re
from pathlib import Path
from typing import Literal

from ..errors import InputError

FileFormat = Literal[
    "xlsx", "xlsb", "ods", "xls", "parquet", "sav", "por", "dta", "sas7bdat", "xpt", "r", "arff", "text"
]

_START_BYTES = 1 << 16
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_READ_SIGNATURES: dict[bytes, FileFormat] = {
    rb"PAR1[\x00-\x1f]": "parquet",
    rb"\$FL[23]": "sav",
    rb"<stata_dta>": "dta",
    rb"\x00{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xpt",
    rb"(?i)(\xef\xbb\xbf)?(\s|%[^\n]*\n)*+@relation\s": "arff",
}
_READ_ENDINGS: dict[str, FileFormat] = {
    ".parquet": "parquet",
    ".por": "por",
    ".dta": "dta",
    ".rds": "r",
    ".rda": "r",
    ".rdata": "r",
}
_READ_MEMBERS: dict[str, FileFormat] = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb"}

_EXPORT = "Export the table as CSV or xlsx."
_COPY = "Copy the table into a spreadsheet, and save that as CSV or xlsx."
_UNPACK = "Unpack it, and give the file inside."
_TO_PARQUET = "Write the table as Parquet or CSV."
_ALIGN = (
    "Landmarks must be aligned first, by a Procrustes fit as in geomorph or MorphoJ. Then export the "
    "aligned coordinates, or their principal components, as CSV."
)
_REFUSED_SIGNATURES = {
    rb"%PDF-": ("a PDF document", _COPY),
    rb"\{\\rtf": ("an RTF document", _COPY),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)": ("an HTML page", _COPY),
    rb"(\xef\xbb\xbf)?<\?xml": ("an XML file", _EXPORT),
    rb"\x1f\x8b": ("a gzip archive", _UNPACK),
    rb"BZh\d1AY": ("a bzip2 archive", _UNPACK),
    rb"\xfd7zXZ": ("an xz archive", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("a Zstandard archive", _UNPACK),
    rb"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb"(?s).{257}ustar[ \x00]": ("a tar archive", _UNPACK),
    rb"SQLite format 3\x00": ("an SQLite database", _EXPORT),
    rb"(?s).{8}DUCK.\x00": ("a DuckDB database", _TO_PARQUET),
    rb"\x89HDF": ("an HDF5 file", _TO_PARQUET),
    rb"CDF[\x01\x02\x05]": ("a NetCDF file", _TO_PARQUET),
    rb"MATLAB \d\.\d MAT-file": ("a MATLAB file", _EXPORT),
    rb"ARROW1\x00|FEA1\x00": ("a Feather (Arrow) file", _TO_PARQUET),
    rb"\x93NUMPY": ("a NumPy array", "Load it, and pass the array to addreport.analyse."),
    rb"(?i)(\xef\xbb\xbf)?\s*LM3? ?= ?\d+\s": ("a TPS file of landmarks", _ALIGN),
    rb"\x89PNG": ("a PNG image", _COPY),
    rb"\xff\xd8\xff": ("a JPEG image", _COPY),
    rb"II\*\x00|MM\x00\*": ("a TIFF image", _COPY),
}
_REFUSED_ENDINGS = {
    ".doc .docx": ("a Word document", _COPY),
    ".odt": ("an OpenDocument text", _COPY),
    ".ppt .pptx": ("a PowerPoint presentation", _COPY),
    ".numbers": ("an Apple Numbers document", _EXPORT),
    ".jmp": ("a JMP table", _EXPORT),
    ".mtw .mwx .mpj .mpx": ("a Minitab file", _EXPORT),
    ".opj .opju": ("an Origin project", _EXPORT),
    ".pzf .pzfx .prism": ("a GraphPad Prism file", _EXPORT),
    ".jasp": ("a JASP file", _EXPORT),
    ".omv": ("a jamovi file", _EXPORT),
    ".spv": ("an SPSS output file", "Give the data file, which ends in .sav."),
    ".sas7bcat": ("a SAS catalogue", "Give the data set, which ends in .sas7bdat."),
    ".mdb .accdb": ("an Access database", _EXPORT),
    ".dbf": ("a dBASE table", _EXPORT),
    ".shp": ("a shapefile", _EXPORT),
    ".json .jsonl": ("a JSON file", _EXPORT),
    ".pkl .pickle .npz": ("a file of Python objects", "Load it, and pass the table to addreport.analyse."),
}


def identify(path: Path) -> FileFormat:
    """Refuses, by their names, the formats that are known and not read."""
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    name, ending = path.name, path.suffix.lower()
    for signature, format_ in _READ_SIGNATURES.items():
        if re.match(signature, start):
            return format_
    for endings, refusal in _REFUSED_ENDINGS.items():
        if ending in endings.split():
            raise _refusal(name, *refusal)
    if start.startswith(_ZIP):
        return _identify_zip(path, name)
    if start.startswith(_COMPOUND):
        # Such a file lists its parts in UTF-16. A workbook of any age is kept in one if it is encrypted.
        if "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise InputError(f"{name} is protected by a password. Save a copy without one.")
        return "xls"
    if ending in _READ_ENDINGS:
        return _READ_ENDINGS[ending]
    for signature, refusal in _REFUSED_SIGNATURES.items():
        if re.match(signature, start):
            raise _refusal(name, *refusal)
    return "text"


def _identify_zip(path: Path, name: str) -> FileFormat:
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            members = [member.replace("\\", "/") for member in archive.namelist()]
            media_type = archive.read("mimetype") if "mimetype" in members else b""
    except (BadZipFile, RuntimeError, ValueError):
        raise InputError(f"{name} does not open: it is damaged or incomplete. Save it again.") from None
    for member, format_ in _READ_MEMBERS.items():
        if member in members:
            return format_
    if b"opendocument.spreadsheet" in media_type:
        return "ods"
    if "word/document.xml" in members:
        raise _refusal(name, "a Word document", _COPY)
    raise _refusal(name, "a zip archive", _UNPACK)


def _refusal(name: str, what: str, remedy: str) -> InputError:
    return InputError(f"{name} is {what}, which addreport does not read. {remedy}")
