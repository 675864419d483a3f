// The parts of the board and of a phone that ask: a prompt, and the choice of a move.

import { percent, signed } from "buckler-parts";

export const Key = {
  props: { label: String, hotkey: String, main: Boolean },
  template: `
    <button type="button" class="key" :class="{main}">{{ label }}<kbd v-if="hotkey" aria-hidden="true">{{ hotkey }}</kbd></button>`,
};

export const PromptBox = {
  components: { Key },
  // A `player` answers only this question, and may cancel only if it `cancels`.
  props: { prompt: Object, mark: String, refusal: String, note: String, player: Boolean, cancels: { default: true } },
  emits: ["answer", "cancel"],
  data: () => ({ typed: "", submitted: null, always: false }),
  template: `
    <div class="prompt">
      <div v-for="[, text, arithmetic] in prompt.after" class="muted">
        {{ text }}<template v-if="arithmetic">: {{ arithmetic }}</template>
      </div>
      <label for="dice" class="headline">{{ prompt.title }} <span class="reason">{{ prompt.reason }}</span></label>
      <form class="line answers" @submit.prevent="submit">
        <div v-if="prompt.dice" class="line no-wrap">
          <input id="dice" ref="dice" v-model="typed" inputmode="numeric" autocomplete="off" maxlength="400"
                 :placeholder="prompt.dice > 1 ? 'total or faces' : 'the face'" :class="{wrong: refusal}">
          <button v-if="prompt.dice > 1" type="button" class="key next-die" @mousedown.prevent @click="nextDie">Next die</button>
          <button class="key main">Enter</button>
        </div>
        <div v-else class="line options">
          <button v-for="(option, place) in prompt.options" type="button" class="option"
                  :class="{usual: option.name === prompt.usual}" @click="choose(place)">
            <kbd aria-hidden="true">{{ place + 1 }}</kbd>
            <span class="name">{{ option.name }}</span>
            <span v-if="option.detail" class="detail">{{ option.detail }}</span>
            <span v-if="option.chance != null" class="chance" :class="{none: !option.chance}">{{ percent(option.chance) }}</span>
          </button>
        </div>
        <div class="line otherwise">
          <span v-if="note" class="chip">{{ note }}</span>
          <template v-if="prompt.dice">
            <Key label="Roll for me" hotkey="R" @click="$emit('answer', {})" />
            <Key v-if="!player" label="Roll all" title="Buckler makes this roll, and any like it that follow in this action" hotkey="⇧R"
                 @click="$emit('answer', {rest: true})" />
          </template>
          <template v-else>
            <label class="muted"><input type="checkbox" v-model="always"> keep this choice</label>
            <Key label="Buckler decides" title="Buckler makes this choice, and any like it that follow in this action" hotkey="⇧R"
                 @click="$emit('answer', player ? {always} : {rest: true, always})" />
          </template>
          <Key v-if="cancels" label="Cancel" hotkey="Esc" @click="$emit('cancel')" />
        </div>
      </form>
    </div>`,
  watch: {
    mark() {
      // What was typed while the last roll was on its way belongs to this one.
      this.typed = this.submitted && this.typed.startsWith(this.submitted) ? this.typed.slice(this.submitted.length) : "";
      this.submitted = null;
      this.always = false;
      this.$nextTick(this.focus);
    },
    refusal(text) {
      if (!text) return;
      this.submitted = null;
      this.$refs.dice?.select();
    },
  },
  mounted() {
    this.focus();
  },
  methods: {
    percent,
    // A phone's numeric keypad has no space.
    nextDie() {
      this.typed = this.typed.trim() && `${this.typed.trim()} `;
      this.focus();
    },
    submit() {
      if (!this.typed.trim()) return;
      this.submitted ??= this.typed;
      this.$emit("answer", { text: this.typed });
    },
    focus() {
      this.$refs.dice?.focus({ preventScroll: true });
    },
    choose(place) {
      const option = this.prompt.options[place];
      if (option) this.$emit("answer", { text: option.name, always: this.always });
    },
  },
};

// What the game master grants the next attack.
export const Circumstance = {
  props: ["modelValue"],
  emits: ["update:modelValue"],
  template: `
    <span class="circumstance">
      <button v-for="[name, edge] in [['advantage', 1], ['disadvantage', -1]]" type="button" class="move way"
              :aria-pressed="modelValue.edge === edge" @click="change({edge: modelValue.edge === edge ? 0 : edge})">{{ name }}</button>
      <select class="move way" aria-label="Bonus to hit" :value="modelValue.bonus"
              @change="change({bonus: +$event.target.value}); $event.target.blur()">
        <option v-for="bonus in bonuses" :value="bonus">{{ signed(bonus) }}</option>
      </select>
    </span>`,
  computed: {
    bonuses() {
      return new Set([...Array.from({ length: 21 }, (_, place) => 10 - place), this.modelValue.bonus]);
    },
  },
  methods: {
    signed,
    change(fields) {
      this.$emit("update:modelValue", { ...this.modelValue, ...fields });
    },
  },
};

// A spell is one button, however many levels of slot it can be cast with.
const familiesOf = (moves) => {
  const families = new Map();
  for (const move of moves) families.set(move.family, [...(families.get(move.family) ?? []), move]);
  return [...families];
};

// A mixin: which of an `actor`'s moves is chosen, and in what way. `usualOf` picks one until someone does.
export const choosing = {
  data: () => ({ moveName: null, strikeName: null }),
  computed: {
    move() {
      const open = this.actor?.moves.filter((move) => move.open) ?? [];
      return open.find((move) => move.name === this.moveName) ?? open.find((move) => move.going_on) ?? this.usualOf(open);
    },
    strike() {
      const names = Object.keys(this.move?.strikes ?? {});
      return names.includes(this.strikeName) ? this.strikeName : names[0];
    },
    families() {
      return familiesOf(this.actor?.moves.filter((move) => move.open) ?? []).map(([, kin]) => kin);
    },
    // The levels of slot for a spell, or else the attacks that may come next.
    ways() {
      const levels = (this.families.find((kin) => kin.includes(this.move)) ?? []).map((move) => (
        { name: `level ${move.slot}`, chosen: move === this.move, choose: () => (this.moveName = move.name) }));
      const strikes = Object.keys(this.move?.attacks ? this.move.strikes : {}).map((name) => (
        { name, chosen: name === this.strike, choose: () => (this.strikeName = name) }));
      return [levels, strikes].find((ways) => ways.length > 1) ?? [];
    },
  },
};

export const MovePicker = {
  props: ["actor", "move"],
  emits: ["move"],
  template: `
    <div class="moves">
      <button v-for="[name, kin] in families" type="button" class="move" :disabled="!first(kin)" :title="shown(kin).text"
              :class="{spent: kin[0].spent}" :aria-pressed="kin.includes(move)" @click="$emit('move', shown(kin).name)">
        {{ name }}<small v-if="shown(kin).tag">{{ shown(kin).tag }}</small>
      </button>
    </div>`,
  computed: {
    families() {
      return familiesOf(this.actor.moves);
    },
  },
  methods: {
    first: (kin) => kin.find((move) => move.open),
    shown(kin) {
      return kin.includes(this.move) ? this.move : (this.first(kin) ?? kin[0]);
    },
  },
};
