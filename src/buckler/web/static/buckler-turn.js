// The choice of a move, on the board or on a phone.

import { signed } from "buckler-parts";

const MANY = 12; // moves, above which they can be found by name

// What the game master grants the next attack.
export const Circumstance = {
  props: ["modelValue", "called"],
  emits: ["update:modelValue"],
  template: `
    <span class="circumstance">
      <button v-for="[name, edge] in [['advantage', 1], ['disadvantage', -1]]" type="button" class="move way"
              :aria-pressed="modelValue.edge === edge" @click="change({edge: modelValue.edge === edge ? 0 : edge})">{{ name }}</button>
      <select class="move way" aria-label="Bonus to hit" :value="modelValue.bonus"
              @change="change({bonus: +$event.target.value}); $event.target.blur()">
        <option v-for="bonus in bonuses" :value="bonus">{{ signed(bonus) }}</option>
      </select>
      <input v-if="called" class="move way hit-for" placeholder="hit for" aria-label="Hit for" inputmode="numeric" maxlength="7" autocomplete="off"
             title="Skip the roll: it hits for this much, before armor" :value="modelValue.hit_for"
             @input="change({hit_for: $event.target.value.trim() || null})" @keydown.enter.esc="$event.target.blur()">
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

// How much of a pool to spend.
export const Amount = {
  props: ["modelValue"],
  emits: ["update:modelValue"],
  template: `
    <input class="move way amount" placeholder="how much" aria-label="How much" inputmode="numeric" maxlength="4" autocomplete="off"
           title="Blank: as much as is needed" :value="modelValue" @keydown.enter.esc="$event.target.blur()"
           @input="$emit('update:modelValue', $event.target.value = $event.target.value.replace(/\\D|^0+/g, ''))">`,
};

// A spell is one button, however many levels of slot it can be cast with.
const familiesOf = (moves) => {
  const families = new Map();
  const inOrder = (a, b) => a.group.localeCompare(b.group) || (a.group ? a.family.localeCompare(b.family) : 0);
  for (const move of [...moves].sort(inOrder)) families.set(move.family, [...(families.get(move.family) ?? []), move]);
  return [...families];
};

// Its last-used move that it has time for: an action, or after that a bonus action that attacks at no price.
export const lastUsed = (moves) => {
  const latest = moves.filter((move) => !move.running).sort((a, b) => b.recent - a.recent || b.beats_weapon - a.beats_weapon);
  const actions = latest.filter((move) => move.cost === "action");
  const again = (move) => move.recent && move.aim === "foes" && !move.slot && !move.spent;
  return actions.find((move) => !move.spent) ?? latest.find(again) ?? actions[0] ?? moves[0];
};

// A mixin: which of an `actor`'s moves is chosen, and in what way. `usualOf` picks one until someone does.
export const choosing = {
  data: () => ({ moveName: null, strikeName: null, amount: "" }),
  watch: {
    "view.mark"() {
      this.amount = "";
    },
  },
  computed: {
    move() {
      const open = this.actor?.moves.filter((move) => move.open) ?? [];
      return open.find((move) => move.name === this.moveName) ?? open.find((move) => move.going_on) ?? this.usualOf(open);
    },
    measured() {
      return this.move.measured && this.amount ? { amount: +this.amount } : {};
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

// Spells are grouped by level. With `keptUp`, a rage or the like is a switch: one press turns it on or off.
export const MovePicker = {
  props: ["actor", "move", "keptUp"],
  emits: ["move", "start", "stop"],
  data: () => ({ sought: "" }),
  template: `
    <div class="moves">
      <button v-for="name in othersOn" type="button" class="move switch" role="switch" aria-checked="true" @click="$emit('stop', name)">{{ name }}</button>
      <span v-for="([name, kin], place) in families" class="member">
        <span v-if="kin[0].group && kin[0].group !== families[place - 1]?.[1][0].group" class="group">{{ kin[0].group }}</span>
        <button type="button" class="move" :disabled="!first(kin) && !isOn(kin)" :title="shown(kin).text"
                :class="{spent: kin[0].spent && !isOn(kin), switch: isSwitch(kin), dim: sought && !found.includes(kin)}"
                v-bind="isSwitch(kin) ? {role: 'switch', 'aria-checked': isOn(kin)} : {}" :aria-pressed="kin.includes(move)" @click="press(kin)">
          {{ name }}<small v-if="tagOf(kin)">{{ tagOf(kin) }}</small>
        </button>
      </span>
      <input v-if="keptUp && families.length > ${MANY}" ref="find" v-model="sought" class="move find" placeholder="find (M)" aria-label="Find a move"
             autocomplete="off" @keydown.enter.esc="$event.target.blur()" @blur="sought = ''">
    </div>`,
  computed: {
    families() {
      return familiesOf(this.actor.moves);
    },
    // What is on, and has no switch among these moves: a spell on others, or another form.
    othersOn() {
      return (this.keptUp ?? []).filter((name) => !this.actor.moves.some((move) => move.switch && move.running === name));
    },
    // Those that start with it come first.
    found() {
      const at = ([name]) => name.toLowerCase().indexOf(this.sought.toLowerCase());
      return this.families.filter((family) => at(family) >= 0 && this.first(family[1])).sort((a, b) => !!at(a) - !!at(b)).map(([, kin]) => kin);
    },
  },
  watch: {
    sought(text) {
      if (text && this.found.length) this.$emit("move", this.first(this.found[0]).name);
    },
  },
  methods: {
    first: (kin) => kin.find((move) => move.open),
    shown(kin) {
      return kin.includes(this.move) ? this.move : (this.first(kin) ?? kin[0]);
    },
    isSwitch(kin) {
      return !!this.keptUp && kin[0].switch;
    },
    isOn(kin) {
      return this.isSwitch(kin) && !!kin[0].running;
    },
    // Its group says its level, unless it would take a higher slot.
    tagOf(kin) {
      const { tag, slot, group } = this.shown(kin);
      return group === `level ${slot}` ? tag.replace(/^L\d ?/, "") : tag;
    },
    press(kin) {
      const move = this.shown(kin);
      if (this.isOn(kin)) this.$emit("stop", move.running);
      else this.$emit(this.isSwitch(kin) && !move.spent && kin.filter((each) => each.open).length < 2 ? "start" : "move", move.name);
    },
    find() {
      this.$refs.find?.focus();
    },
  },
};
