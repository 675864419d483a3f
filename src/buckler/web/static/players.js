// The players' view: it only shows what it is sent. `view` is a PlayersView: see table/view_types.py.

import { LogLines, SeatRow, headlineOf } from "buckler-parts";

const NEWEST = 3; // lines of the log that a phone keeps on screen

export default {
  components: { LogLines, SeatRow },
  props: ["shown"],
  template: `
    <div class="players">
      <header>
        <div class="muted">{{ view.title }}<template v-if="view.round"> · Round {{ view.round }}</template></div>
        <h1>{{ headline }}</h1>
        <div v-if="view.prompt" class="ask">{{ view.prompt.title }} <span class="reason">{{ view.prompt.reason }}</span></div>
        <div v-else-if="next" class="next grow">Next: {{ next }}</div>
        <LogLines v-if="newest.length" class="newest" :lines="newest" />
      </header>
      <div class="sides">
        <section v-for="[side, seats] in sides" :key="side" class="panel seats" :class="side" :style="{'--rows': seats.length}">
          <SeatRow v-for="seat in seats" :key="seat.id" :seat="seat" :turn="seat.id === view.turn">
            <template #lead>{{ seat.id === view.turn ? "▶" : order.indexOf(seat) + 1 || "" }}</template>
          </SeatRow>
        </section>
        <div v-if="beaten.length" class="muted beaten brief">Out of the fight: {{ beaten.map((seat) => seat.name).join(", ") }}</div>
        <div v-if="!view.seats.length" class="panel muted empty">The party has yet to arrive.</div>
      </div>
      <section class="panel story"><LogLines :lines="view.log" /></section>
    </div>`,
  watch: {
    "view.turn"() {
      // A TV has nobody to scroll it.
      this.$nextTick(() => {
        const acting = this.$el.querySelector(".seat.turn");
        acting?.parentElement.scrollTo({ top: acting.offsetTop - acting.parentElement.clientHeight / 3, behavior: "smooth" });
      });
    },
  },
  computed: {
    view() {
      return JSON.parse(this.shown);
    },
    beaten() {
      return this.view.seats.filter((seat) => seat.side === "foes" && seat.gone);
    },
    sides() {
      const of = (side) => [side, this.view.seats.filter((seat) => seat.side === side && !this.beaten.includes(seat))];
      return [of("party"), of("foes")].filter(([, seats]) => seats.length);
    },
    order() {
      return this.view.round ? this.view.seats.filter((seat) => !seat.gone) : [];
    },
    next() {
      const { seats, waiting } = this.view;
      return seats.filter((seat) => waiting.includes(seat.id)).map((seat) => seat.name).join(", ");
    },
    newest() {
      return this.view.log.slice(-NEWEST);
    },
    headline() {
      return headlineOf(this.view);
    },
  },
};
