// What the game master's board and the players' view both draw. Templates escape everything: never use v-html.

export const percent = (share) => {
  const rounded = Math.round(100 * share);
  return rounded === 0 && share > 1e-9 ? "<1%" : rounded === 100 && share < 1 - 1e-9 ? ">99%" : `${rounded}%`;
};

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

// Of a PlayersView, for the player of `who` if there is one.
export const headlineOf = ({ seats, turn, ending, round }, who) => {
  const acting = seats.find((seat) => seat.id === turn);
  const starting = round || seats.some((seat) => seat.side === "foes");
  const whose = acting && (turn === who ? "Your turn" : `${acting.name}’s turn`);
  return [ending, whose].filter(Boolean).join(": ") || (starting ? "To arms!" : "Between fights");
};

const MOST_PIPS = 6;

export const Key = {
  props: { label: String, hotkey: String, main: Boolean },
  template: `
    <button type="button" class="key" :class="{main}">{{ label }}<kbd v-if="hotkey" aria-hidden="true">{{ hotkey }}</kbd></button>`,
};

// Slots, uses and the like. If it `counts`, a click on a pip spends it or gives it back.
const Budget = {
  props: ["budget", "counts"],
  emits: ["count"],
  template: `
    <span class="budget" :title="budget.left + (budget.full ? ' of ' + budget.full : '') + ' ' + budget.name">
      {{ budget.short }} <b v-if="!counts">{{ pips.join("") || figure }}</b>
      <b v-else-if="pips.length" @click.stop><button v-for="(pip, place) in pips" type="button" class="pip dot"
        :aria-label="(place < budget.left ? 'Spend one of ' : 'Give back one of ') + budget.name"
        @click="step(place < budget.left ? -1 : 1)">{{ pip }}</button></b>
      <b v-else @click.stop><button type="button" class="pip" :disabled="budget.left < 1" :aria-label="'Spend one of ' + budget.name"
        @click="step(-1)">−</button>{{ figure }}<button type="button" class="pip" :disabled="budget.full > 0 && budget.left >= budget.full"
        :aria-label="'Give back one of ' + budget.name" @click="step(1)">+</button></b>
    </span>`,
  computed: {
    pips() {
      const { left, full } = this.budget;
      return !full || left < 0 || Math.max(left, full) > MOST_PIPS ? [] : [..."●".repeat(left).padEnd(full, "○")];
    },
    figure() {
      return this.budget.left + (this.budget.full ? `/${this.budget.full}` : "");
    },
  },
  methods: {
    step(by) {
      this.$emit("count", { name: this.budget.name, left: this.budget.left + by });
    },
  },
};

export const SeatRow = {
  components: { Budget },
  props: ["seat", "turn", "counts"],
  emits: ["count"],
  template: `
    <div class="seat" :class="[seat.side, {turn, out: !seat.up, gone: seat.gone, done: seat.done, unseen: seat.hidden}]"
         :data-name="seat.name" :aria-current="turn || null">
      <div class="initiative"><slot name="lead"></slot></div>
      <div class="who">
        <div class="name">{{ seat.name }}</div>
        <div v-if="seat.guard" class="guard"><template v-for="([words, figure], place) in guards">{{ place ? " " : "" }}<span>{{ words }}<b>{{ figure }}</b></span></template></div>
      </div>
      <div v-if="seat.looks" class="bars looks" :class="{hurt: seat.hurt, bloodied: seat.bloodied}">{{ seat.up ? seat.looks : "" }}</div>
      <div v-else class="bars">
        <div class="bar hp">
          <div class="meter"><div :class="health" :style="width(seat.hp, seat.max_hp)"></div></div>
          <span><b>{{ seat.hp }}</b>/{{ seat.max_hp }}<template
            v-if="seat.temp_hp"> +{{ seat.temp_hp }}</template> hp</span>
        </div>
        <div v-if="seat.armor" class="bar armor" title="Durability">
          <div class="meter"><div :style="width(seat.armor.left, seat.armor.full)"></div></div>
          <span><b>{{ seat.armor.left }}</b>/{{ seat.armor.full }} armor</span>
        </div>
      </div>
      <div class="marks">
        <span v-if="!seat.up" class="chip status">{{ seat.status }}</span>
        <template v-if="!seat.gone">
          <span v-for="each in seat.conditions" class="chip condition" :class="{private: each.private}"
                :title="each.private ? 'The players do not see this' : null">{{ each.text }}</span>
          <span v-for="text in seat.marks" class="chip condition">{{ text }}</span>
          <span v-if="seat.concentrating" class="chip">concentrating</span>
          <span v-for="text in seat.choices" class="chip">{{ text }}</span>
          <span v-if="seat.armor?.left && seat.armor.rating" class="budget" title="Armor Rating">absorbs <b>{{ seat.armor.rating }}</b></span>
          <Budget v-for="each in seat.budgets" :budget="each" :counts="counts" @count="$emit('count', $event)" />
          <slot name="marks"></slot>
        </template>
      </div>
      <slot></slot>
    </div>`,
  computed: {
    guards() {
      return this.seat.guard.split(" · ").map((part) => part.match(/^(.*?)([-+]?\d\S*|)$/).slice(1));
    },
    health() {
      const share = this.seat.hp / this.seat.max_hp;
      return share > 0.5 ? "well" : share > 0.25 ? "hurt" : "low";
    },
  },
  methods: {
    width: (left, full) => ({ width: `${Math.max(0, Math.min(100, (100 * left) / full))}%` }),
  },
};

export const LogLines = {
  props: { lines: Array, fresh: { default: 0 } },
  template: `
    <div class="log" role="log">
      <div>
        <div v-for="([depth, text, arithmetic], place) in lines" :class="['depth-' + depth, {fresh: place >= lines.length - fresh}]">
          {{ text }}<span v-if="arithmetic" class="arithmetic">: {{ arithmetic }}</span>
        </div>
        <div v-if="!lines.length" class="muted">Nothing has happened yet.</div>
      </div>
    </div>`,
};

export const NeedsGrid = {
  props: ["grid"],
  template: `
    <table class="needs">
      <tr><td></td><th v-for="name in grid.targets" scope="col">{{ name }}</th></tr>
      <tr v-for="row in grid.rows">
        <th scope="row">{{ row.who }} <span class="muted">{{ row.strike }}</span></th>
        <td v-for="(cell, place) in row.cells" :style="{'--chance': row.chances[place]}">{{ cell }}</td>
      </tr>
    </table>`,
};
