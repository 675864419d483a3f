# For PyInstaller: `make app` builds dist/Buckler, or on macOS dist/Buckler.app.

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent

found = Analysis(
    [str(ROOT / "src/buckler/cli/launcher.py")],
    # Buckler and NiceGUI import some of their modules by name.
    hiddenimports=collect_submodules("buckler") + collect_submodules("nicegui", lambda name: ".testing" not in name),
    # The metadata holds Buckler's licences and those of its libraries.
    datas=collect_data_files("buckler") + copy_metadata("buckler", recursive=True),
    # Source files: the simulator names its cache by their hash, and rules are checked by reading them.
    module_collection_mode={"buckler": "py"},
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
    excludes=["tkinter", "readline"],
)
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="Buckler", console=False)
folder = COLLECT(program, found.binaries, found.datas, name="Buckler")
if sys.platform == "darwin":
    about = {"LSUIElement": True, "NSLocalNetworkUsageDescription": "Players join the table from their phones."}
    BUNDLE(folder, name="Buckler.app", version=version("buckler"), info_plist=about)
