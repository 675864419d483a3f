"""The Lab tab shows the answer to what was last asked, in Chromium at a phone's width."""

from playwright.sync_api import expect
from table.seated import Seated, hero
from web.using import EXAMPLES, PHONE, box, button, download, drop, fits

from buckler import library
from buckler.lab.audit import audit
from buckler.lab.bench import open_bench
from buckler.lab.sweep import Lab
from buckler.rulesets import load_rules
from buckler.simulator import simulate_fight
from buckler.solver import advise
from buckler.words import percent

COMPILING = 600_000  # milliseconds, in case this is the first simulation on the machine


def test_a_seeded_comparison_outlasts_a_reload_but_not_a_refused_or_stopped_run(visit, tmp_path):
    page = visit("/?tab=Lab")
    page.set_viewport_size(PHONE)
    results = page.locator(".lab-results:visible")
    box(page, "Fights each").fill("200")
    box(page, "Seed").fill("77")
    button(page, "One more").last.click()
    button(page, "Compare").click()
    expect(results).to_contain_text("200 fights each, seed 77.", timeout=COMPILING)
    page.reload()
    page.wait_for_function("window.did_handshake")
    expect(box(page, "Seed")).to_have_value("77")
    expect(page.get_by_text("5 × Goblin")).to_be_visible()
    sides = library.read_side("party-3"), library.read_side(["2 ogre", "5 goblin"])
    wins = percent(simulate_fight(*sides, load_rules(), 200, 77).wins[0])
    expect(page.get_by_role("row", name="Party wins").get_by_role("cell").nth(1)).to_have_text(wins)
    assert fits(page)

    report = download(page, "Report")
    assert report.suggested_filename.endswith("Wizard-3-vs-2-Ogre-5-Goblin-seed-77.html")
    phone = page.context.new_page()
    phone.set_viewport_size(PHONE)
    phone.set_content(report.path().read_text(encoding="utf-8"))
    assert fits(phone)

    box(page, "Fights each").fill("0")
    button(page, "Compare").click()
    expect(results.locator(".trouble")).to_contain_text("fights")
    expect(results.locator("table")).to_have_count(0)
    box(page, "Fights each").fill("1,000,000,000")
    button(page, "Compare").click()
    expect(results).to_have_text("Working…")
    page.reload()
    page.wait_for_function("window.did_handshake")
    button(page, "Stop").click()
    expect(results).to_have_text("It was stopped, so there is no result.")


def test_odds_rank_the_options_under_a_house_rules_own_name(visit):
    page = visit("/?tab=Lab")
    page.get_by_role("tab", name="Odds").click()
    expect(button(page, "Work it out")).to_be_visible()
    button(page, "Settings").click()
    drop(page.locator(".sheet"), EXAMPLES / "heavy-weapons.toml", EXAMPLES / "heavy-weapons.csv")
    expect(page.locator(".sheet")).to_have_count(0)
    button(page, "Work it out").click()
    expect(page.get_by_text("Fighter 5 vs Ogre, under heavy-weapons")).to_be_visible()
    best = advise(*library.read_side(["fighter-5", "ogre"]), load_rules(EXAMPLES / "heavy-weapons.toml")).options[0]
    first_row = page.locator("table", has_text="HP lost").get_by_role("row").nth(1)
    expect(first_row.get_by_role("cell")).to_contain_text([best.name, percent(best.wins)])


def test_an_audit_of_uploaded_rules_is_the_audit_of_their_file(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    file = "gritty-orc.toml"
    monkeypatch.setattr("buckler.lab.audit.CHECKS", ())
    with open_bench(1) as bench:
        on_disk = audit(Lab(bench), file, None, 4, 10)
        files = {file: load_rules(file)}
        monkeypatch.chdir(EXAMPLES.parent)
        uploaded = audit(Lab(bench, files=files), file, None, 4, 10)
    assert uploaded.rules.name == "gritty-orc" and uploaded.as_json() == on_disk.as_json()


def test_the_lab_takes_the_party_and_the_foes_from_the_table(visit):
    Seated([hero("Ann"), hero("Bo")], [])
    page = visit("/?tab=Lab")
    page.set_viewport_size(PHONE)
    names = page.locator(".lab:visible .item .name:visible")
    button(page, "Use the table's foes").click()
    expect(page.get_by_text("Add the foes under Prepare first.")).to_be_visible()
    button(page, "Use the table's party").click()
    expect(names).to_have_text(["1 × Ann", "1 × Bo", "2 × Ogre", "4 × Goblin"])
    assert fits(page)
    page.get_by_role("tab", name="Audit").click()
    expect(names).to_have_count(0)
    button(page, "Use the table's party").click()
    expect(names).to_have_text(["1 × Ann", "1 × Bo"])
