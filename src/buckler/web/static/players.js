// The players' view: it only shows what it is sent.

import { LogLines, SeatRow } from "buckler-parts";

export default {
  components: { LogLines, SeatRow },
  props: ["shown"],
  template: `
    <div class="players">
      <header>
        <div class="muted">{{ view.title }}<template v-if="view.round"> · Round {{ view.round }}</template></div>
        <h1>{{ headline }}</h1>
        <div v-if="view.prompt" class="ask">
          {{ view.prompt.name }}: {{ view.prompt.dice ? "roll " + view.prompt.dice + " for" : "choose a" }} {{ view.prompt.purpose }}
        </div>
      </header>
      <section class="panel seats">
        <SeatRow v-for="seat in view.seats" :key="seat.id" :seat="seat" :turn="seat.id === view.turn" />
        <div v-if="!view.seats.length" class="muted empty">The party has yet to arrive.</div>
      </section>
      <section class="panel story"><LogLines :lines="view.log" /></section>
    </div>`,
  watch: {
    "view.turn"() {
      // A TV has nobody to scroll it.
      this.$nextTick(() => {
        const [list, acting] = [".seats", ".seat.turn"].map((selector) => this.$el.querySelector(selector));
        if (acting) list.scrollTo({ top: acting.offsetTop - list.clientHeight / 3, behavior: "smooth" });
      });
    },
  },
  computed: {
    view() {
      return JSON.parse(this.shown);
    },
    headline() {
      const { seats, turn, ending, round } = this.view;
      const acting = seats.find((seat) => seat.id === turn);
      const starting = round || seats.some((seat) => seat.side === "foes");
      return ending || (acting ? `${acting.name}’s turn` : starting ? "To arms!" : "Between fights");
    },
  },
};
