// A question, on the board or on a phone: dice to type or tap, or options to choose from.
// Several people may be asked at once. Each prompt is a PromptInFull: see table/view_types.py.

import { Key, percent, signed } from "buckler-parts";

const MOST_ON_THE_PAD = 45;
const PAUSE = 600; // ms without a key, after which a whole number sends itself
const HABIT = 1500; // ms after that in which an Enter is still that number's own

const questionOf = (prompt) => prompt.id.split("/")[0];
const blank = (prompt) => ({ prompt, die: "", total: "", sent: null, queued: false });

// A feature's options are numbered from "no", so that a slot's key is its level.
export const keyOf = (prompt, place) =>
  prompt.optional ? +(prompt.options[place].name.match(/^level (\d)/)?.[1] ?? place) : place + 1;

const template = `
<div class="prompt">
  <div v-for="[, text, arithmetic] in prompt.after" class="after">
    {{ text }}<template v-if="arithmetic">: {{ arithmetic }}</template>
  </div>
  <div class="headline">{{ now.title }} <span class="reason">{{ now.reason }}</span></div>
  <div v-if="now.meaning" class="muted meaning">{{ now.meaning }}</div>
  <div v-if="several && !now.dice" class="line">
    <button v-for="each in open" type="button" class="move" :aria-pressed="each === now" @click="chosen = each.id">{{ each.name }}</button>
  </div>
  <form class="line answers" @submit.prevent="submit">
    <div v-if="now.dice" :class="several ? 'roll-call' : 'line'">
      <div v-for="row in rows" :key="row.prompt.id" class="line no-wrap roller" :class="{now: row === current}" @click="chosen = row.prompt.id">
        <span v-if="several" class="name grow">{{ row.prompt.name }}<small>{{ noteOn(row.prompt) }}</small></span>
        <template v-if="isOpen(row)">
          <label v-for="box in boxesOf(row)" class="box">
            <input :id="row === current ? {die: 'dice', total: 'total'}[box] : null" v-model="row[box]" class="roll" :data-box="box"
                   inputmode="numeric" autocomplete="off" maxlength="400" :placeholder="worked(row, box)"
                   :aria-label="row.prompt.name + ': ' + labelOf(row, box)" :class="{wrong: refusal && row === current && row[box]}"
                   @focus="chosen = row.prompt.id" @input="typed(row, box)">
            <small>{{ labelOf(row, box) }}</small>
          </label>
        </template>
        <span v-else class="answered">✓</span>
      </div>
      <button v-if="now.dice > 1 && !several" type="button" class="key next-die" @mousedown.prevent @click="nextDie">Next die</button>
      <button v-show="!several" class="key main">Enter</button>
      <label v-if="calls.includes('hit for')" class="box call"><input v-model="hitFor" inputmode="numeric" maxlength="7"><small>or hit for</small></label>
      <label v-if="calls.includes('extra')" class="box call"><input v-model="extra" maxlength="60" title="A number or dice"><small>extra</small></label>
      <button v-if="calls.includes('half')" type="button" class="move way" :aria-pressed="half" @mousedown.prevent @click="half = !half">half</button>
    </div>
    <div v-else class="line options">
      <button v-for="(option, place) in now.options" type="button" class="option" :class="{usual: option.name === now.usual}" @click="choose(place)">
        <kbd aria-hidden="true">{{ keyOf(now, place) }}</kbd>
        <span class="name">{{ option.name }}</span>
        <span v-if="option.detail" class="detail">{{ option.detail }}</span>
        <span v-if="option.chance != null" class="chance" :class="{none: !option.chance}">{{ percent(option.chance) }}</span>
      </button>
      <template v-if="now.optional">
        <Key label="Always" title="Yes, now and whenever it can, with the lowest slot" @click="choose(1, true)" />
        <Key label="Never" title="No, and do not ask again" @click="choose(0, true)" />
      </template>
    </div>
    <div class="line otherwise">
      <span v-if="!several && phones.includes(now.who)" class="chip">asked on their phone</span>
      <template v-if="now.dice">
        <label v-if="now.bonus" class="muted"><input type="checkbox" v-model="totalsFirst"> totals first</label>
        <label v-if="!player" class="muted quick" title="After a short pause, take a number that no other digit could follow">
          <input type="checkbox" v-model="quick"> no Enter</label>
        <Key label="Roll for me" hotkey="R" @click="leave(false)" />
        <Key v-if="!player" label="Roll all" title="Buckler makes this roll, and any like it that follow in this action" hotkey="⇧R" @click="leave(true)" />
      </template>
      <template v-else>
        <label class="muted"><input type="checkbox" v-model="always"> keep this choice</label>
        <Key label="Buckler decides" title="Buckler makes this choice, and any like it that follow in this action" hotkey="⇧R" @click="leave(true)" />
      </template>
      <Key v-if="cancels" label="Cancel" hotkey="Esc" @click="$emit('cancel')" />
    </div>
  </form>
  <div v-if="pad.length" class="pad">
    <button v-for="dice in pad" type="button" :data-dice="dice" :aria-label="dice + ' on the dice' + (now.bonus ? ', total ' + (dice + now.bonus) : '')"
            @mousedown.prevent @click="tap(dice)">
      <template v-if="now.bonus && totalsFirst"><b>={{ dice + now.bonus }}</b><small>{{ dice }}</small></template>
      <template v-else><b>{{ dice }}</b><small v-if="now.bonus">={{ dice + now.bonus }}</small></template>
    </button>
  </div>
</div>`;

export const PromptBox = {
  template,
  components: { Key },
  props: {
    prompt: Object, // the one that the rules wait on
    prompts: Array, // with any others that are open
    phones: { default: () => [] }, // who is also being asked on one
    refusal: String,
    busy: Boolean,
    player: Boolean, // who answers only this question, and rules on nothing
    cancels: { default: true },
  },
  emits: ["answer", "cancel", "early"],
  data: () => ({
    rows: [],
    chosen: null,
    always: false,
    extra: "",
    half: false,
    hitFor: "",
    totalsFirst: !!localStorage.bucklerTotals, // these two are habits, which the browser keeps
    quick: localStorage.bucklerQuick !== "" && !matchMedia("(pointer: coarse)").matches,
  }),
  computed: {
    open() {
      return this.prompts ?? [this.prompt];
    },
    several() {
      return this.rows.length > 1;
    },
    current() {
      const open = this.rows.filter(this.isOpen);
      return open.find((row) => row.prompt.id === this.chosen) ?? open.find((row) => !row.queued && !row.sent) ?? open[0];
    },
    now() {
      return this.open.find((each) => each.id === this.current?.prompt.id) ?? this.prompt;
    },
    calls() {
      return this.player ? [] : this.now.calls;
    },
    pad() {
      const { dice, lowest, highest } = this.now;
      return dice && highest - lowest < MOST_ON_THE_PAD ? Array.from({ length: highest - lowest + 1 }, (_, place) => lowest + place) : [];
    },
  },
  watch: {
    open: { handler: "follow", immediate: true },
    busy: "sendNext",
    refusal(text) {
      if (!text) return;
      this.chosen = this.rows.find((row) => row.sent && this.isOpen(row))?.prompt.id ?? this.chosen;
      for (const row of this.rows) Object.assign(row, { sent: null, queued: false });
      this.$nextTick(() => this.focus(this.current.total ? "total" : "die")?.select());
    },
    totalsFirst(wanted) {
      localStorage.bucklerTotals = wanted ? "first" : "";
      this.$nextTick(this.focus);
    },
    quick(wanted) {
      localStorage.bucklerQuick = wanted ? "on" : "";
      this.$nextTick(this.focus);
    },
  },
  unmounted() {
    clearTimeout(this.pause);
  },
  methods: {
    percent,
    keyOf,
    isOpen(row) {
      return this.open.some((each) => each.id === row.prompt.id);
    },
    // Those who have answered keep their places, so that no box moves from under the hand.
    follow(open, before = []) {
      const stays = (prompt, among) => among.some((each) => each.id === prompt.id);
      const last = this.current ?? this.rows.find((row) => row.prompt.id === this.chosen);
      if (!before.length || questionOf(open[0]) !== questionOf(before[0])) {
        Object.assign(this, { rows: [], always: false, extra: "", half: false, hitFor: "" });
      }
      for (const prompt of open) {
        const row = this.rows.find((each) => each.prompt.id === prompt.id);
        if (!row) this.rows.push(blank(prompt));
        else Object.assign(row, stays(prompt, before) ? { prompt } : blank(prompt));
      }
      if (last && stays(last.prompt, before) && stays(last.prompt, open)) return;
      // What was typed while the last roll was on its way belongs to this one.
      const [box, text] = last?.sent ?? [];
      if (box && last[box].startsWith(text) && this.boxesOf(this.current).includes(box)) {
        this.current[box] ||= last[box].slice(text.length);
        this.sendSoon(this.current, box);
      }
      this.chosen = this.current.prompt.id;
      if (!(this.pad.length && matchMedia("(pointer: coarse)").matches)) this.$nextTick(this.focus); // or a keyboard would cover the pad
    },
    noteOn({ title, who }) {
      return [title.match(/with \w*advantage/)?.[0], this.phones.includes(who) && "by phone"].filter(Boolean).join(", ");
    },
    boxesOf(row) {
      return !row.prompt.bonus ? ["die"] : this.totalsFirst ? ["total", "die"] : ["die", "total"];
    },
    labelOf({ prompt }, box) {
      return box === "total" ? `total with ${signed(prompt.bonus)}` : `on the ${prompt.dice > 1 ? "dice" : "die"}`;
    },
    // What the other box comes to in this one.
    worked(row, box) {
      const other = row[box === "die" ? "total" : "die"].trim();
      return /^\d+$/.test(other) ? +other + (box === "die" ? -row.prompt.bonus : row.prompt.bonus) : "";
    },
    focus(box) {
      const input = this.$el.querySelector(`.now input${box ? `[data-box=${box}]` : ""}`);
      input?.focus({ preventScroll: true });
      return input;
    },
    typed(row, box) {
      row[box === "die" ? "total" : "die"] = "";
      this.sendSoon(row, box);
    },
    // A digit is not whole if it may start a larger number, even a total in the wrong box, or be the first of several faces.
    isWhole({ prompt, ...row }, box) {
      const { lowest, highest, bonus, explodes } = prompt;
      const dice = row[box] - (box === "total" ? bonus : 0);
      const longer = 10 * row[box] <= highest + (box === "total" || row[box] === "1" ? Math.max(bonus, 0) : 0);
      const oneFace = box === "die" && lowest > 1 && dice <= highest / lowest;
      return /^[1-9]\d*$/.test(row[box]) && dice >= lowest && dice <= highest && !(explodes || longer || oneFace);
    },
    sendSoon(row, box) {
      clearTimeout(this.pause);
      if (this.player || !this.quick || row.sent || !this.isWhole(row, box)) return;
      this.pause = setTimeout(() => {
        if (row !== this.current || row.sent || row.queued || document.activeElement.closest(".call")) return;
        this.$emit("early", Date.now() + HABIT);
        this.submit();
      }, PAUSE);
    },
    // A phone's numeric keypad has no space.
    nextDie() {
      clearTimeout(this.pause);
      this.current.die = this.current.die.trim() && `${this.current.die.trim()} `;
      this.focus("die");
    },
    send(text, fields = {}, who = this.now.who) {
      const called = [text, this.half && "half", this.extra.trim() && `extra ${this.extra}`];
      this.$emit("answer", { text: called.filter(Boolean).join(" "), who, ...fields });
    },
    submit() {
      clearTimeout(this.pause);
      if (this.hitFor.trim()) return this.send(`hit for ${this.hitFor}`);
      for (const row of this.rows) row.queued = this.isOpen(row) && !!(row.die + row.total).trim() && !(row.sent && this.busy);
      const next = this.rows.find((row) => this.isOpen(row) && !row.queued && !row.sent);
      this.sendNext();
      if (!next) return;
      this.chosen = next.prompt.id;
      this.$nextTick(this.focus);
    },
    sendNext() {
      const row = this.rows.find((each) => each.queued && this.isOpen(each));
      if (this.busy || !row) return;
      const box = row.total.trim() ? "total" : "die";
      Object.assign(row, { queued: false, sent: [box, row[box]] });
      this.send(`${box === "total" ? "=" : ""}${row[box]}`, {}, row.prompt.who);
    },
    tap(dice) {
      if (this.current.sent && this.busy) return;
      Object.assign(this.current, { die: `${dice}`, total: "" });
      this.hitFor = "";
      this.submit();
    },
    leave(rest) {
      clearTimeout(this.pause);
      this.send("", { always: this.always, ...(this.player ? {} : { rest }) });
    },
    choose(place, always = this.always) {
      if (this.now.options[place]) this.send(this.now.options[place].name, { always });
    },
  },
};
