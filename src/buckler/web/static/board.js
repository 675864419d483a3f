// The game master's board. It keeps only what is selected: each action goes to the server with the `mark` of the
// picture that it was made on, and the server refuses it if the table has moved on.
// `view` is a MasterView: see table/view_types.py.

import { HOTKEYS, keyboard } from "buckler-keys";
import { Key, LogLines, NeedsGrid, SeatRow, percent } from "buckler-parts";
import { PromptBox } from "buckler-prompt";
import { DiceBox, Passage, StatText } from "buckler-text";
import { Amount, Circumstance, MovePicker, choosing, lastUsed } from "buckler-turn";

const PATIENCE = 3000; // ms to wait for the server before taking clicks again
const SMALL = "(max-width: 700px), (max-height: 500px)"; // these two as in the styles
const SIDEWAYS = "(max-height: 500px) and (min-width: 560px)";

const bare = (name) => name.split(" (")[0].toLowerCase();

const template = `
<div class="board" :aria-busy="!!sent" :data-mark="view.mark" :style="{'--desk': deskHeight + 'px'}" @click.capture="firstClickOnly">
  <div class="stack">
    <section ref="desk" class="panel desk" :class="{asking: view.prompt, tall}">
      <PromptBox v-if="view.prompt" ref="prompt" :prompt="view.prompt" :prompts="view.prompts" :phones="view.phones"
                 :busy="!!sent" :refusal="refusal" @answer="act('answer', $event)" @cancel="act('cancel')" @early="spareEnter = $event" />
      <template v-else>
        <div class="line no-wrap">
          <span v-if="view.round" class="round">Round {{ view.round }}</span>
          <div class="headline grow">{{ headline }}</div>
          <div class="commands">
            <div class="latest muted">{{ latest }}</div>
            <Key v-for="{run, ...look} in commands" :key="look.label" v-bind="look" @click="run()" />
            <button type="button" class="key" aria-label="More">⋯
              <q-menu auto-close><q-list>
                <q-item v-for="[label, run] in extras" clickable @click="run()"><q-item-section>{{ label }}</q-item-section></q-item>
              </q-list></q-menu>
            </button>
          </div>
        </div>
        <MovePicker v-if="actor && actor.moves.length" ref="moves" :actor="actor" :move="move" :kept-up="actor.keeps_up"
                    @move="moveName = $event" @start="start" @stop="stop" />
        <div v-if="actor" class="line hint">
          <button v-for="way in ways" type="button" class="move way" :aria-pressed="way.chosen" @click="way.choose()">
            {{ way.name }}
          </button>
          <span class="grow">{{ hint }}</span>
          <button v-if="canMob" type="button" class="move way" :aria-pressed="mobbing" @click="mobbing = !mobbing">
            All {{ view.mob.length }} together <kbd aria-hidden="true">G</kbd>
          </button>
          <Amount v-if="move?.measured" v-model="amount" />
          <Circumstance v-if="strike" v-model="granted" :called="move.attacks && !mob" />
          <label v-if="move && move.aim !== 'self'" class="muted"><input type="checkbox" v-model="anySide"> either side</label>
        </div>
        <div v-if="cues.length || yours.length" class="line cues">
          <button v-for="(cue, place) in cues" type="button" class="move way cue" @click="follow(cue)">
            {{ cue.text }} <kbd v-if="!place" aria-hidden="true">C</kbd>
          </button>
          <span v-if="yours.length" class="grow muted caveat brief yours">Yours to run:
            <template v-for="([name, words], place) in yours">{{ place ? ", " : " " }}<button v-if="words" type="button"
              :aria-expanded="reading === name" @click="reading = reading === name ? '' : name">{{ name }}</button
              ><template v-else>{{ name }}</template></template>
          </span>
        </div>
        <div v-if="lair && text?.who === lair" class="caveat wording">
          <Passage v-for="passage in lairText" :passage="passage" @roll="rollFor" />
          <span v-if="!lairText.length" class="muted">Its record has no words for them.</span>
        </div>
        <div v-if="wording" class="muted caveat wording">{{ wording }}</div>
        <div v-if="!view.round && !actor" class="hint">
          Click a creature to hurt, heal or overrule it. To cast a spell now, choose “Act now” from its ⋮ menu.
        </div>
      </template>
      <div v-if="refusal" class="trouble" role="alert">{{ refusal }}</div>
    </section>

    <section class="panel seats">
      <SeatRow v-for="seat in view.seats" :key="seat.id" :seat="seat" :turn="seat.id === view.turn"
               :class="{cursor: seat.id === cursor, asked: seat.id === view.prompt?.who}" 
               counts="true" @count="act('count', {who: seat.id, ...$event})" @click="adjust(seat.id)">
        <template #marks>
          <span v-if="seat.hidden" class="chip private">hidden</span>
          <span v-if="seat.alias" class="chip private">known as {{ seat.alias }}</span>
          <button v-for="(option, question) in seat.standing" type="button" class="chip" title="Click to be asked again" :disabled="!!view.prompt"
                  @click.stop="act('standing', {targets: [seat.id], question, option: 'ask'})">{{ question }}: {{ option }} ×</button>
        </template>
        <template #lead>{{ seat.initiative ?? (seat.id === view.turn ? "▶" : "") }}</template>
        <div class="aim" @click.stop>
          <button v-if="targets.includes(seat)" type="button" class="target" :class="{spent: move.spent || objection(seat)}"
                  :aria-label="'Target ' + seat.name" :aria-pressed="several ? ticked.includes(seat.id) : null"
                  @click="aim(seat)">
            <kbd v-if="hotkey(seat)">{{ hotkey(seat) }}</kbd>
            <span><b>{{ verb(seat) }}</b><small v-if="chances(seat)">{{ chances(seat) }}</small></span>
          </button>
          <button v-if="!view.prompt" type="button" class="more" :aria-label="'More for ' + seat.name">⋮
            <q-menu auto-close><q-list>
              <q-item v-for="[label, run] in extrasFor(seat)" clickable @click="run()"><q-item-section>{{ label }}</q-item-section></q-item>
            </q-list></q-menu>
          </button>
        </div>
      </SeatRow>
      <div v-if="!view.seats.length" class="muted empty">Nobody is here yet. Add the party and its foes under Prepare.</div>
    </section>

    <section v-if="odds.grids.length" class="panel">
      <div class="panel-title">What each attack needs</div>
      <div class="grids"><NeedsGrid v-for="grid in odds.grids" :grid="grid" /></div>
      <div v-if="view.caveat" class="muted caveat">{{ view.caveat }}</div>
    </section>
  </div>

  <div class="aside">
  <slot />
  <StatText v-if="text?.who === reads" :key="reads" :text="text" :open="seat(reads).side === 'foes'" @roll="rollFor" />
  <section class="panel story">
    <div class="line"><div class="panel-title grow">Log</div><span class="chip">{{ view.rules }}</span></div>
    <LogLines :lines="view.log" :fresh="view.fresh" />
    <DiceBox ref="dice" :disabled="!!view.prompt" @roll="act('roll', $event)" />
    <input class="remark" v-model="remark" placeholder="Add a note to the log" maxlength="2000"
           @keydown.enter="remark.trim() && act('remark', {text: remark})" @keydown.esc="$event.target.blur()">
    <div class="muted keys">
      <kbd>1</kbd>–<kbd>9</kbd> target · <kbd>←</kbd><kbd>→</kbd> move · <kbd>↑</kbd><kbd>↓</kbd> creature, then
      <kbd>Enter</kbd> target, <kbd>H</kbd> hurt or heal, <kbd>O</kbd> act out of turn · <kbd>Z</kbd> undo · <kbd>Y</kbd> redo ·
      <kbd>/</kbd> dice · <kbd>T</kbd> hit for · <kbd>=</kbd> total
    </div>
  </section>
  </div>
</div>`;

export default {
  template,
  mixins: [choosing, keyboard],
  components: { Amount, Circumstance, DiceBox, Key, LogLines, MovePicker, NeedsGrid, Passage, PromptBox, SeatRow, StatText },
  props: ["shown"],
  emits: ["act", "look", "read", "adjust", "area", "prepare"],
  data: () => ({
    standIn: null, // who acts out of turn
    reading: "", // the unmodelled ability whose words are open
    lair: null, // whose lair is being read
    text: null, // of whoever acts
    mobbing: false,
    anySide: false,
    granted: { edge: 0, bonus: 0 },
    ticked: [],
    cursor: null,
    odds: { look: {}, targets: {}, grids: [] },
    refusal: "",
    remark: "",
    deskHeight: 0,
    tall: false, // the desk would hide too much if it stayed on screen
    sent: null, // the action that the server has yet to answer
  }),
  computed: {
    view() {
      return JSON.parse(this.shown);
    },
    bursting() {
      return this.view.seats.find((seat) => seat.bursts);
    },
    actor() {
      const over = this.view.ending && !this.view.lingers;
      return this.bursting ?? this.seat(this.standIn ?? (over ? null : this.view.turn));
    },
    reads() {
      return (this.seat(this.lair) ?? this.seat(this.standIn) ?? this.actor)?.id ?? 0;
    },
    // An edit or a change of form shows in its moves or its figures.
    textKey() {
      const seat = this.seat(this.reads);
      return JSON.stringify([this.reads, seat?.guard, seat?.max_hp, seat?.moves.map((move) => [move.name, move.text])]);
    },
    lairText() {
      return this.text.own.filter((passage) => /\blair\b/i.test(passage.label));
    },
    canMob() {
      return this.view.mob.length > 0 && this.actor?.id === this.view.turn && !!this.move?.attacks;
    },
    mob() {
      return this.mobbing && this.canMob;
    },
    several() {
      return this.mob || this.move.several;
    },
    aimedAt() {
      if (!this.move || this.view.prompt) return [];
      if (this.move.aim === "self") return [this.actor];
      const wanted = (seat) => (seat.side === this.actor.side) === (this.move.aim !== "foes");
      // The dead keep their numbers, so that a key never comes to mean someone else.
      return this.view.seats.filter((seat) => this.anySide || wanted(seat)).sort((a, b) => wanted(b) - wanted(a) || a.id - b.id);
    },
    targets() {
      return this.aimedAt.filter((seat) => !seat.gone);
    },
    cues() {
      return this.standIn || this.bursting ? [] : this.view.cues;
    },
    headline() {
      if (this.bursting) return `${this.bursting.name} dies: who is near?`;
      if (this.standIn && this.actor) return `${this.actor.name} acts${this.view.round ? " out of turn" : ""}`;
      if (!this.view.round) return "Between fights";
      const turn = this.actor && `${this.actor.name}’s turn`;
      return [this.view.ending, turn].filter(Boolean).join(": ") || "The fight goes on";
    },
    // Both the buttons and their keys, so that a key never does what no button offers. Next turn keeps its place.
    commands() {
      const { round, ending, lingers, ready } = this.view;
      const next = { label: "Next turn", hotkey: "N", run: () => this.act("next") };
      const end = { label: "End the fight", hotkey: "E", main: !lingers, run: () => this.act("end") };
      const begin = { label: "Start the fight", hotkey: "B", main: true, run: () => this.act("begin") };
      const prepare = { label: "Prepare a fight", main: true, run: () => this.$emit("prepare") };
      const use = { label: `${this.mob ? "Attack" : "Use on"} ${this.ticked.length}`, hotkey: "Enter", main: true, run: () => this.use(this.ticked) };
      const others = this.ticked.length ? [use] : this.besidesMoves().filter(Boolean);
      if (!round) return this.actor ? others : [...others, ready ? begin : prepare];
      if (ending) return [...others, !this.bursting && end, lingers && next].filter(Boolean);
      return [...others, { ...next, main: !this.move || this.move.spent }];
    },
    hint() {
      const move = this.move;
      if (!move) return this.actor.moves.length ? "It has nothing left to use this round." : "It cannot act.";
      if (move.switch && move.running) return `${move.running} is on. Use it again to end it.`;
      if (this.mob) return `Tick those whom the ${this.view.mob.length} share out`;
      if (move.spent && move.slot) return `Its ${move.cost} or its one slot a turn is spent. This would be an extra spell.`;
      if (move.spent) return `Its ${move.cost} is spent. Another would be an extra one.`;
      const count = move.going_on || move.left > 1 ? `${move.left} attack${move.left > 1 ? "s" : ""} left` : "";
      const ends = move.concentration && this.actor.concentrating && !move.going_on ? "it ends what is being concentrated on" : "";
      const about = move.targets < this.targets.length ? ` (about ${move.targets})` : "";
      const pick = move.several ? `Tick those it reaches${about}` : move.aim === "self" ? "On itself" : "Pick a target";
      return [pick, move.attacks ? `${this.strike} ${move.strikes[this.strike]}` : move.text, count, ends].filter(Boolean).join(" · ");
    },
    // What is left out of a move matters only once it is picked, or while it is on.
    yours() {
      if (this.actor?.id !== this.view.turn) return [];
      return this.view.not_modelled.filter(([name]) => {
        const moves = this.actor.moves.filter((move) => bare(move.family) === bare(name));
        return !moves.length || moves.some((move) => move === this.move || move.running);
      });
    },
    wording() {
      return this.yours.find(([name]) => name === this.reading)?.[1];
    },
    latest() {
      const lines = this.view.fresh ? this.view.log.slice(-Math.min(this.view.fresh, 4)) : [];
      return lines.map(([, text]) => text).join(" · ");
    },
    extras() {
      const fighting = [["End the fight now", () => this.act("end")]];
      const resting = [
        ...(this.view.ready ? ["party", "foes"] : []).map((side) => [`Start with the ${side} surprised`, () => this.act("begin", { surprised: side })]),
        ["Have a smith make all armor good", () => this.act("restore", { what: "armor" })],
        ["Restore the party fully", () => this.act("restore", { what: "everything" })],
      ];
      return [["Area effect or trap… (X)", () => this.$emit("area")], ["Add creatures…", () => this.$emit("prepare")],
        ...(this.view.round ? fighting : resting)];
    },
    look() {
      const { edge, bonus } = this.granted;
      const who = this.strike && !this.view.prompt ? this.actor.id : null;
      return JSON.stringify({ mark: this.view.mark, who, move: this.move?.name ?? null, strike: this.strike ?? null, edge, bonus });
    },
    turnKey() {
      return `${this.view.round} ${this.view.turn}`;
    },
  },
  watch: {
    look: "askOdds",
    textKey: "askText",
    mobbing() {
      this.ticked = [];
    },
    "view.mark"() {
      this.refusal = "";
      this.ticked = [];
      this.granted = { edge: 0, bonus: 0 };
      if (!this.seat(this.standIn)) this.standIn = null;
      if (!this.view.prompt && !this.move?.going_on) this.moveName = this.strikeName = null;
    },
    turnKey() {
      this.standIn = this.cursor = this.lair = null;
      this.anySide = this.mobbing = false;
      this.$nextTick(this.revealTurn);
    },
    standIn: {
      flush: "sync", // before a cue picks its move
      handler() {
        this.moveName = null;
        this.ticked = [];
      },
    },
    "move.family"() {
      this.ticked = [];
    },
  },
  mounted() {
    setTimeout(this.askOdds); // once the socket exists
    setTimeout(this.askText);
    new ResizeObserver(this.measure).observe(this.$refs.desk);
  },
  methods: {
    seat(id) {
      return this.view.seats.find((seat) => seat.id === id);
    },
    usualOf(moves) {
      const legendary = this.standIn && this.view.round && moves.find((move) => move.legendary);
      return legendary || (this.view.ending && moves.find((move) => move.heals)) || lastUsed(moves);
    },
    besidesMoves() {
      const { actor, view } = this;
      const picks = (run) => ({ label: "Buckler picks", hotkey: "A", run });
      const back = { label: "Back", hotkey: "Esc", run: this.letGo };
      if (this.bursting) return [{ label: "Nobody is near", run: () => this.use([]) }, picks(() => this.use(null))];
      if (this.standIn) return [back, this.move?.legendary && view.round && picks(() => this.act("legendary", { who: actor.id }))];
      if (!view.round) return ["Short", "Long"].map((length) => (
        { label: `${length} rest`, run: () => this.act("rest", { length: length.toLowerCase() }) }));
      if (view.ending || !actor) return [];
      const onward = "Buckler plays the foes until it is a character's turn";
      const foes = (fields) => ({ label: "Auto foes", hotkey: "F", title: onward, run: () => this.act("play", { onward: true, ...fields }) });
      const next = [...view.waiting.map(this.seat), ...view.seats].find((seat) => !seat.gone);
      if (actor.acted) return [next?.side === "foes" && foes({ after_this: true })];
      return [
        view.waiting.length && { label: "Delay", hotkey: "D", run: () => this.act("delay") },
        { label: "Auto", hotkey: "A", title: "Buckler plays this turn", run: () => this.act("play") },
        actor.side === "foes" && foes(),
      ];
    },
    letGo() {
      this.standIn = this.cursor = this.moveName = this.lair = null;
      this.mobbing = false;
      this.ticked = [];
    },
    follow(cue) {
      this.lair = cue.move || this.lair === cue.who ? null : cue.who;
      if (!cue.move) return;
      this.standIn = cue.who === this.view.turn ? null : cue.who;
      this.moveName = cue.move;
    },
    rollFor(dice, about) {
      if (!this.view.prompt) this.act("roll", { dice, about: `${this.seat(this.reads).name}, ${about}, rolls` });
    },
    start(move) {
      this.act("use", { who: this.actor.id, move, targets: [this.actor.id] });
    },
    stop(name) {
      this.act("stop", { who: this.actor.id, name });
    },
    objection(seat) {
      return this.move.objections[this.move.attacks ? this.strike : ""]?.[seat.id];
    },
    firstClickOnly(event) {
      if (event.detail > 1 && !event.target.matches("input, .pip")) {
        event.stopPropagation();
        event.preventDefault();
      }
    },
    busy() {
      return this.sent && Date.now() - this.sent.at < PATIENCE;
    },
    act(what, fields = {}) {
      if (this.busy()) return;
      const legendary = what === "legendary" || (what === "use" && this.move.legendary && this.move.left < 2);
      this.sent = { what, at: Date.now(), legendary };
      this.refusal = "";
      this.$emit("act", { do: what, mark: this.view.mark, ...fields });
    },
    answered(refusal) {
      if (this.sent?.what === "remark" && !refusal) this.remark = "";
      if (this.standIn && this.sent?.legendary && !refusal) this.standIn = null;
      this.sent = null;
      this.refusal = refusal;
      this.catchUp(refusal);
    },
    askOdds() {
      this.$emit("look", JSON.parse(this.look));
    },
    showOdds(found) {
      this.odds = JSON.parse(found);
    },
    askText() {
      this.$emit("read", this.reads);
    },
    showText(found) {
      this.text = JSON.parse(found);
    },
    adjust(id) {
      if (id && !this.view.prompt) this.$emit("adjust", id);
    },
    aim(seat) {
      if (!this.targets.includes(seat)) return;
      if (!this.several) this.use([seat.id]);
      else this.ticked = this.ticked.includes(seat.id) ? this.ticked.filter((id) => id !== seat.id) : [...this.ticked, seat.id];
    },
    use(targets) {
      if (this.bursting) return this.act("burst", { who: this.bursting.id, targets });
      if (this.move.switch && this.move.running) return this.stop(this.move.running);
      const { edge, bonus, hit_for } = this.granted;
      if (this.mob) return this.act("mob", { move: this.move.name, targets, edge, bonus });
      const attack = this.move.attacks ? { strike: this.strike, hit_for } : {};
      this.act("use", { who: this.actor.id, move: this.move.name, targets, edge, bonus, ...attack, ...this.measured });
    },
    hotkey(seat) {
      const place = this.aimedAt.indexOf(seat);
      return place < HOTKEYS ? place + 1 : null;
    },
    oddsOn(seat) {
      const { who, move, strike } = this.odds.look;
      return (who === this.actor.id && move === this.move.name && strike === this.strike && this.odds.targets[seat.id]) || {};
    },
    verb(seat) {
      if (this.several) return this.ticked.includes(seat.id) ? "✓ In" : "Include";
      const { needs, hit } = this.oddsOn(seat);
      if (!this.move.attacks) return this.move.aim === "self" ? "Use" : "Target";
      if (this.granted.hit_for) return `Hit for ${this.granted.hit_for}`;
      return needs ? `Needs ${needs}` : hit == null ? "Attack" : `Hits ${percent(hit)}`;
    },
    chances(seat) {
      const { hurts, mean } = this.oddsOn(seat);
      return this.objection(seat) ?? (hurts == null || this.granted.hit_for ? "" : `hurts ${percent(hurts)} · ${mean.toFixed(1)} hp`);
    },
    extrasFor(seat) {
      const delays = this.view.waiting.includes(seat.id) && !this.view.ending && this.actor && !this.standIn && !this.actor.acted;
      return [
        ["Hurt, heal or overrule…", () => this.adjust(seat.id)],
        seat !== this.actor && !this.bursting && seat.moves.length && ["Act now", () => (this.standIn = seat.id)],
        delays && [`${this.actor.name} waits until after this one`, () => this.act("delay", { after: seat.id })],
        seat.side === "foes" && [seat.hidden ? "Reveal to the players" : "Hide from the players",
          () => this.act("disguise", { targets: [seat.id], hidden: !seat.hidden })],
        ["Remove from the table", () => this.act("remove", { targets: [seat.id] })],
      ].filter(Boolean);
    },
    measure() {
      const [height, beside] = [this.$refs.desk?.offsetHeight, matchMedia(SIDEWAYS).matches];
      this.deskHeight = beside ? 0 : height;
      this.tall = height > innerHeight * (beside ? 0.7 : 0.5);
    },
    revealTurn() {
      this.measure();
      if (this.tall) scrollTo(0, 0);
      else this.reveal(matchMedia(SMALL).matches ? ".seat:has(.target)" : ".seat.turn");
    },
    reveal(selector) {
      this.$nextTick(() => this.$el.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
    },
  },
};
