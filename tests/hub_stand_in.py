"""As much of the Hub's HTTP interface as uploading and downloading need, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "c0ffee" + "0" * 34
API = re.compile(r"/api/(?:model|space)s/([^/]+/[^/]+)(?:/(\w+).*)?")
FILE = re.compile(r"(?:/spaces)?/([^/]+/[^/]+)/resolve/[^/]+/(.+)")


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content_Length": len(data), "X_Repo_Commit": COMMIT}
        for name, value in (usual | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def do_POST(self):
        body, hub = self.rfile.read(int(self.headers["Content-Length"])), self.server
        if self.path == "/api/validate-yaml":
            return self.answer({})
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            if asked["organization"] != "team":
                return self.answer({"error": "You may not write here."}, 403)
            repo = f"team/{asked['name']}"
            hub.created.setdefault(repo, asked)
            hub.files.setdefault(repo, {})
            return self.answer({"url": f"{hub.url}/{'spaces/' * ('sdk' in asked)}{repo}"})
        repo, action = API.fullmatch(urlsplit(self.path).path).groups()
        if action == "preupload":
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer({"files": [file | mode for file in json.loads(body)["files"]]})
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                hub.files[repo][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del hub.files[repo][line["value"]["path"]]
        return self.answer({"commitUrl": f"{hub.url}/{repo}/commit/{COMMIT}", "commitOid": COMMIT})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        found = API.fullmatch(path) or FILE.fullmatch(path)
        if not found or found[1] not in self.server.files:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        files = self.server.files[found[1]]
        tags = {name: hashlib.sha1(data).hexdigest() for name, data in files.items()}
        if found.re is FILE and found[2] in files:
            return self.answer(files[found[2]], ETag=f'"{tags[found[2]]}"')
        if found.re is FILE or re.search("/tree/[^/]+/.", path):
            return self.answer({}, 404, X_Error_Code="EntryNotFound")
        if found[2] == "tree":
            sizes = {name: len(data) for name, data in files.items()}
            return self.answer(
                [{"type": "file", "path": n, "size": sizes[n], "oid": tags[n]} for n in files]
            )
        siblings = [{"rfilename": name} for name in files]
        private = self.server.created[found[1]].get("visibility") == "private"
        about = {"id": found[1], "sha": COMMIT, "siblings": siblings, "private": private}
        return self.answer(about)

    def do_HEAD(self):
        self.do_GET()


@contextmanager
def running():
    """The server, with its `url`, and by repository the `files` and how each was `created`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.url, hub.files, hub.created = f"http://127.0.0.1:{hub.server_port}", {}, {}
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()
