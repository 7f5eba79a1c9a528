"""Opening a workpaper's zip, and packing it again as a careful forger would."""

import json
import zipfile
from hashlib import sha256
from io import BytesIO


def members(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(contents):
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file


def forged(pack, *changes, parts=("report.html", "workbook.xlsx", "manifest.json")):
    """With each (old, new) replaced in those parts, and the hashes made to match."""

    def changed(content):
        for old, new in changes:
            content = content.replace(old.encode(), new.encode())
        return content

    held = members(pack)
    for part in parts:
        if part == "workbook.xlsx":
            sheets = members(BytesIO(held[part]))
            held[part] = zipped({name: changed(xml) for name, xml in sheets.items()}).getvalue()
        else:
            held[part] = changed(held[part])
    assert held != members(pack)
    manifest = json.loads(held.pop("manifest.json"))
    manifest["hashes"] = {name: sha256(content).hexdigest() for name, content in held.items()}
    return zipped(held | {"manifest.json": json.dumps(manifest)})
