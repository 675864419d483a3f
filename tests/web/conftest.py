import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module")
def chromium():
    if not (program := next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)):
        pytest.skip("the browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright
    from web.served import PATIENCE

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(chromium, home):
    """Open a page of a server of this test's own. It fails on a script error or a request to anywhere else."""
    from web.served import PATIENCE, Served

    servers, faults = [], []
    contexts = [chromium.new_context(viewport={"width": 1366, "height": 768})]

    def open_page(path="/", share=False, phone=False, as_app=False):
        """A `phone` has cookies of its own."""
        if not servers:
            servers.append(Served(home, share, as_app))
        if phone:
            contexts.append(
                chromium.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
            )
        context = contexts[-1 if phone else 0]
        context.set_default_timeout(1000 * PATIENCE)
        own = (servers[0].url, "data:", "blob:")
        page = context.new_page()
        page.served, page.received = servers[0], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: page.received.append(frame)))
        if share or as_app:
            context.request.get(servers[0].addresses.master, max_redirects=0)
        page.received.append(page.goto(servers[0].url + path).text())
        page.wait_for_function("window.did_handshake")
        return page

    yield open_page
    for context in contexts:
        context.close()
    for served in servers:
        served.__exit__()
    assert not faults
