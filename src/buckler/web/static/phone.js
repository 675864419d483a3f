// A player's phone. It offers what the server sends, and the server checks it all again.
// With a character, `view` is an OwnView and `table` a PlayersView: see table/view_types.py.

import { Key, LogLines, SeatRow, headlineOf } from "buckler-parts";
import { PromptBox } from "buckler-prompt";
import { Amount, MovePicker, choosing, lastUsed } from "buckler-turn";

const PATIENCE = 3000; // ms to wait for the server before taking taps again
const SETTLING = 350; // ms for which new buttons ignore a finger that was on its way to the old ones
const NAP = 5000; // ms out of sight after which it connects afresh
const NEWEST = 3; // lines of the story beside a question

const template = `
<div v-if="!table" class="board phone">
  <section v-if="view.party" class="panel">
    <h1 class="headline">Who are you playing?</h1>
    <button v-for="each in view.party" type="button" class="option" :disabled="!each.free" @click="act('take', {who: each.id})">
      <span class="name grow">{{ each.name }}</span><span v-if="!each.free">taken</span>
    </button>
    <div v-if="!view.party.length" class="muted">The game master has yet to add the party.</div>
    <div v-if="view.party.some((each) => !each.free)" class="muted">If yours is taken, ask the game master to free it.</div>
    <div v-if="refusal" class="trouble" role="alert">{{ refusal }}</div>
  </section>
  <section v-else class="panel">
    <h1 class="headline">This phone has no character</h1>
    <div>Ask the game master to show the code, and scan it.</div>
  </section>
  <a href="/players">Just watch</a>
</div>

<div v-else class="board phone" :class="{settling}" :aria-busy="!!sent">
  <header class="line no-wrap">
    <b class="grow">{{ me.name }}</b>
    <span class="health">{{ me.hp }}/{{ me.max_hp }} hp</span>
    <button v-for="name in ['Play', 'Sheet']" type="button" class="move" :aria-pressed="tab === name" @click="tab = name">{{ name }}</button>
    <button type="button" class="key" aria-label="More">⋯
      <q-menu auto-close><q-list>
        <q-item v-for="[label, run] in extras" clickable @click="run()"><q-item-section>{{ label }}</q-item-section></q-item>
      </q-list></q-menu>
    </button>
  </header>

  <section v-show="tab === 'Play'" class="panel desk" :class="{asking: wanted}">
    <LogLines v-if="newest.length" class="newest" :lines="newest" />
    <PromptBox v-if="view.prompt" :prompt="view.prompt" :busy="!!sent" :refusal="refusal" player :cancels="may('cancel')"
               @answer="act('answer', $event)" @cancel="act('cancel')" />
    <template v-else>
      <div class="line no-wrap">
        <h1 class="headline grow">{{ headline }}</h1>
        <span v-if="table.round" class="round">Round {{ table.round }}</span>
      </div>
      <div v-if="outlook" class="hint">{{ outlook }}</div>
      <template v-if="move">
        <MovePicker v-if="families.length > 1" :actor="actor" :move="move" @move="moveName = $event" />
        <div v-if="ways.length" class="line">
          <button v-for="way in ways" type="button" class="move way" :aria-pressed="way.chosen" @click="way.choose()">{{ way.name }}</button>
        </div>
        <div class="hint">{{ hint }}</div>
        <Amount v-if="move.measured" v-model="amount" />
        <Key v-if="onItself" :label="'Use ' + move.family" main @click="use([view.who])" />
        <div v-else class="targets">
          <button v-for="seat in targets" :key="seat.id" type="button" class="target" :class="seat.side" :aria-label="'Target ' + seat.name"
                  :aria-pressed="move.several ? ticked.includes(seat.id) : null" @click="aim(seat)">
            <span><b>{{ ticked.includes(seat.id) ? "✓ " : "" }}{{ seat.name }}</b><small>{{ stateOf(seat) }}</small></span>
          </button>
        </div>
      </template>
      <div v-if="view.keeps_up.length" class="line">
        <button v-for="name in view.keeps_up" type="button" class="move way" @click="act('stop', {name})">End {{ name }}</button>
      </div>
      <div v-if="view.steps.length" class="line steps" :class="{ticking: ticked.length}">
        <Key v-if="ticked.length" :label="'Use on ' + ticked.length" main @click="use(ticked)" />
        <Key v-else-if="may('delay')" label="Delay" @click="act('delay')" />
        <Key v-if="may('next')" label="End turn" :main="!move" @click="act('next')" />
      </div>
    </template>
    <div v-if="refusal" class="trouble" role="alert">{{ refusal }}</div>
    <div v-if="view.rolled.length" class="rolled">Your last dice: <b>{{ view.rolled.slice(-4).join(" · ") }}</b></div>
  </section>

  <section class="panel seats mine"><SeatRow :seat="me" /></section>
  <slot v-if="tab === 'Sheet'"></slot>
  <template v-else>
    <section v-if="others.length" class="panel seats">
      <SeatRow v-for="seat in others" :key="seat.id" :seat="seat" :turn="seat.id === table.turn" />
    </section>
    <section class="panel story"><LogLines :lines="table.log" /></section>
  </template>
</div>`;

export default {
  template,
  mixins: [choosing],
  components: { Amount, Key, LogLines, MovePicker, PromptBox, SeatRow },
  props: ["shown"],
  emits: ["act"],
  data: () => ({ tab: "Play", ticked: [], refusal: "", sent: null, settling: false }),
  computed: {
    view() {
      return JSON.parse(this.shown);
    },
    table() {
      return this.view.table;
    },
    me() {
      return this.table.seats.find((seat) => seat.id === this.view.who);
    },
    others() {
      return this.table.seats.filter((seat) => seat !== this.me && !(seat.side === "foes" && seat.gone));
    },
    actor() {
      return { moves: this.view.moves?.filter((move) => move.open) ?? [] };
    },
    targets() {
      return this.move.reaches[this.move.attacks ? this.strike : ""].map((id) => this.table.seats.find((seat) => seat.id === id));
    },
    onItself() {
      return this.move.aim === "self" && !this.move.several;
    },
    // What the player is wanted for, if anything.
    wanted() {
      return this.view.prompt?.id ?? (this.may("next") ? `turn ${this.table.round}` : "");
    },
    headline() {
      return headlineOf(this.table, this.view.who);
    },
    outlook() {
      const { turn, waiting, seats } = this.table;
      if (this.view.awaited.length) return `Waiting for ${this.view.awaited.join(", ")}`;
      if (turn === this.view.who) return this.move ? "" : this.may("next") ? "Nothing is left to use." : "Waiting for the game master";
      const place = waiting.indexOf(this.view.who);
      return place < 0 ? "" : place ? `You act after ${seats.find((seat) => seat.id === waiting[place - 1]).name}` : "You are next";
    },
    hint() {
      const { several, attacks, strikes, name, text, left, going_on, most } = this.move;
      const pick = this.onItself ? "" : !several ? "Tap a target" : most < this.targets.length ? `Tick up to ${most}` : "Tick those it reaches";
      const count = going_on || left > 1 ? `${left} attack${left > 1 ? "s" : ""} left` : "";
      const what = attacks ? `${this.strike} ${strikes[this.strike]}` : [name, text].filter(Boolean).join(": ");
      return [what, count, this.targets.length ? pick : "Nobody is open to it"].filter(Boolean).join(" · ");
    },
    newest() {
      return this.table.log.slice(-NEWEST);
    },
    extras() {
      const own = !this.view.own_dice;
      return [
        [own ? "Ask me for my rolls" : "Roll everything for me", () => this.act("dice", { own })],
        ...Object.entries(this.view.standing).map(([name, kept]) => [`Ask me about ${name} again (now: ${kept})`, () => this.act("ask", { name })]),
        ["Give up this character", () => this.act("leave")],
      ];
    },
  },
  watch: {
    "view.mark"() {
      this.refusal = "";
      if (!this.view.prompt && !this.move?.going_on) this.moveName = this.strikeName = null;
    },
    "move.name"() {
      this.ticked = [];
    },
    wanted(now, before) {
      this.settle();
      if (!now) return;
      this.tab = "Play";
      scrollTo(0, 0);
      if (!before && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
    },
  },
  mounted() {
    document.addEventListener("visibilitychange", this.woke);
  },
  methods: {
    // A sleep can kill the connection unnoticed, which would leave an old picture up for half a minute.
    woke() {
      if (document.hidden) this.slept = Date.now();
      else if (Date.now() - this.slept > NAP) window.socket.io.engine?.close();
    },
    usualOf: lastUsed,
    may(step) {
      return this.view.steps?.includes(step);
    },
    stateOf(seat) {
      const health = seat.up ? (seat.looks ?? `${seat.hp}/${seat.max_hp} hp`) : seat.status;
      return [health, ...seat.conditions.map((each) => each.name)].join(", ");
    },
    settle() {
      clearTimeout(this.settling);
      this.settling = setTimeout(() => (this.settling = false), SETTLING);
    },
    aim(seat) {
      if (!this.move.several) this.use([seat.id]);
      else this.ticked = this.ticked.includes(seat.id) ? this.ticked.filter((id) => id !== seat.id) : [...this.ticked, seat.id].slice(-this.move.most);
    },
    use(targets) {
      this.act("use", { move: this.move.name, strike: this.move.attacks ? this.strike : null, targets, ...this.measured });
    },
    act(what, fields = {}) {
      if (this.sent && Date.now() - this.sent < PATIENCE) return;
      this.sent = Date.now();
      this.refusal = "";
      this.$emit("act", { do: what, mark: this.view.mark, who: this.view.who, ...fields });
    },
    answered(refusal) {
      this.sent = null;
      this.refusal = refusal;
      this.settle();
    },
  },
};
