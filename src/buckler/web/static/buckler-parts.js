// What the game master's board and the players' view both draw. Templates escape everything: never use v-html.

export const percent = (share) => {
  const rounded = Math.round(100 * share);
  return rounded === 0 && share > 1e-9 ? "<1%" : rounded === 100 && share < 1 - 1e-9 ? ">99%" : `${rounded}%`;
};

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

// Of a PlayersView.
export const headlineOf = ({ seats, turn, ending, round }) => {
  const acting = seats.find((seat) => seat.id === turn);
  const starting = round || seats.some((seat) => seat.side === "foes");
  return ending || (acting ? `${acting.name}’s turn` : starting ? "To arms!" : "Between fights");
};

const MOST_PIPS = 6;

export const SeatRow = {
  props: ["seat", "turn"],
  template: `
    <div class="seat" :class="[seat.side, {turn, out: !seat.up, gone: seat.gone, done: seat.done}]"
         :data-name="seat.name" :aria-current="turn || null">
      <div class="initiative"><slot name="lead"></slot></div>
      <div class="who">
        <div class="name">{{ seat.name }}</div>
        <div class="muted">{{ seat.guard }}</div>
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
          <span v-if="seat.armor?.left" class="budget" title="Armor Rating">absorbs <b>{{ seat.armor.rating }}</b></span>
          <span v-for="each in seat.budgets" class="budget" :title="each.left + (each.full ? ' of ' + each.full : '') + ' ' + each.name">
            {{ each.short }} <b>{{ each.full ? pips(each) : each.left }}</b>
          </span>
        </template>
      </div>
      <slot></slot>
    </div>`,
  computed: {
    health() {
      const share = this.seat.hp / this.seat.max_hp;
      return share > 0.5 ? "well" : share > 0.25 ? "hurt" : "low";
    },
  },
  methods: {
    width: (left, full) => ({ width: `${Math.max(0, Math.min(100, (100 * left) / full))}%` }),
    pips: ({ left, full }) =>
      Math.max(left, full) > MOST_PIPS ? `${left}/${full}` : "●".repeat(left) + "○".repeat(Math.max(0, full - left)),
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
