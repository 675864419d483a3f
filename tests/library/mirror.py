"""A stand-in for GitHub on this computer, which serves invented creatures at the SRDs' addresses."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from buckler.library.srd import SRDS

NEW_BITE = "Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Piercing damage."
BITE = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
BASILISK = {
    "index": "basilisk", "name": "Basilisk", "strength": 16, "armor_class": [{"type": "natural", "value": 12}],
    "hit_points": 52, "actions": [{"name": "Bite", "desc": BITE}],
}  # fmt: skip
INVENTED = {
    "5e": json.dumps([BASILISK, BASILISK | {"name": "Fen Newt"}]),
    "2024": f'name,hp,full_text\nNewt,9,"Newt\nTiny Beast, Unaligned\nAC 12\nHP 9\nActions\nBite. {NEW_BITE}"\n',
    "3.5": "Bog Pig {}: CR 2; HD 3d8; hp 13; AC 16, touch 10, flat-footed 16; Atk gore +4 melee (1d8+3)",
    "old-school": json.dumps(
        [{"name": "Mud Rat", "ac_ascending": 12, "hit_dice": {"count": 1}, "abilities": [], "xp": 5, "id": "rat"}]
    ),
}


def addresses(edition):
    srd = SRDS[edition]
    return [f"/{srd.repository}/{srd.commit}/{path}" for path in srd.paths]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.withheld = [], 0
        server.files = {
            address: text.replace("Pig {}", f"Pig {chr(65 + place)}").encode()
            for edition, text in INVENTED.items()
            for place, address in enumerate(addresses(edition))
        }
        monkeypatch.setenv("BUCKLER_SRD_HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
