// What the game master's board and the players' view both draw. Templates escape everything: never use v-html.

export const percent = (share) => {
  const rounded = Math.round(100 * share);
  return rounded === 0 && share > 1e-9 ? "<1%" : rounded === 100 && share < 1 - 1e-9 ? ">99%" : `${rounded}%`;
};

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

const MOST_PIPS = 6;

export const SeatRow = {
  props: ["seat", "turn"],
  template: `
    <div class="seat" :class="[seat.side, seat.status, {turn, out: seat.status !== 'standing', done: seat.done}]"
         :data-name="seat.name" :aria-current="turn || null">
      <div class="initiative"><slot name="lead">{{ turn ? "▶" : "" }}</slot></div>
      <div class="who">
        <div class="name">{{ seat.name }}</div>
        <div class="muted">{{ seat.guard }}</div>
      </div>
      <div v-if="seat.looks" class="bars looks" :class="seat.looks">
        {{ seat.status === "standing" ? seat.looks : "" }}
      </div>
      <div v-else class="bars">
        <div class="bar hp">
          <div class="meter"><div :class="health" :style="width(seat.hp, seat.max_hp)"></div></div>
          <span><b>{{ seat.status === "dead" ? 0 : seat.hp }}</b>/{{ seat.max_hp }}<template
            v-if="seat.temp_hp"> +{{ seat.temp_hp }}</template> hp</span>
        </div>
        <div v-if="seat.armor" class="bar armor" title="Durability">
          <div class="meter"><div :style="width(seat.armor.left, seat.armor.full)"></div></div>
          <span><b>{{ seat.armor.left }}</b>/{{ seat.armor.full }} armor</span>
        </div>
      </div>
      <div class="marks">
        <span v-if="seat.status !== 'standing'" class="chip status">{{ seat.status }}</span>
        <template v-if="!gone">
          <span v-for="each in seat.conditions" class="chip condition">{{ short(each.name) }}{{ timeLeft(each) }}</span>
          <span v-if="seat.concentrating" class="chip">concentrating</span>
          <span v-if="seat.stance && seat.stance !== 'none'" class="chip stance">stance: {{ seat.stance }}</span>
          <span v-if="seat.parry_with && seat.parry_with !== 'none'" class="chip">{{ seat.parry_with }}</span>
          <span v-if="seat.armor?.left" class="budget" title="Armor Rating">absorbs <b>{{ seat.armor.rating }}</b></span>
          <span v-for="each in seat.budgets" class="budget" :title="each.left + ' of ' + each.full + ' ' + each.name">
            {{ short(each.name) }} <b>{{ pips(each) }}</b>
          </span>
        </template>
      </div>
      <slot></slot>
    </div>`,
  computed: {
    gone() {
      return !["standing", "dying", "stable"].includes(this.seat.status);
    },
    health() {
      const share = this.seat.hp / this.seat.max_hp;
      return share > 0.5 ? "well" : share > 0.25 ? "hurt" : "low";
    },
  },
  methods: {
    width: (left, full) => ({ width: `${Math.max(0, Math.min(100, (100 * left) / full))}%` }),
    short: (name) => name.replace(/^uses of |^under | \(\d\w\w\)$/g, "").replace(/^level (\d) slots$/, "L$1"),
    pips: ({ left, full }) =>
      Math.max(left, full) > MOST_PIPS ? `${left}/${full}` : "●".repeat(left) + "○".repeat(Math.max(0, full - left)),
    timeLeft: ({ rounds, save }) =>
      (rounds ? ` · ${rounds} round${rounds > 1 ? "s" : ""}` : "") + (save ? " · save ends" : ""),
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
        <td v-for="cell in row.cells" :style="{'--ease': ease(cell)}">{{ cell }}</td>
      </tr>
    </table>`,
  methods: {
    ease(cell) {
      const share = cell === "any" ? 1 : cell.endsWith("%") ? parseInt(cell) / 100 : (21 - cell) / 20;
      return `${Math.round(42 * Math.max(0, Math.min(1, share)))}%`;
    },
  },
};
