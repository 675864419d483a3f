// Beside the board: the text of whoever is acting, whose dice roll at a click, and a box for any other dice.

export const Passage = {
  props: ["passage"],
  emits: ["roll"],
  template: `
    <p class="passage"><b v-if="passage.label">{{ passage.label }}. </b><template v-for="[words, dice] in passage.pieces"><button
      v-if="dice" type="button" :title="'Roll ' + dice" @click="$emit('roll', dice, passage.about)">{{ words }}</button><template
      v-else>{{ words }}</template></template></p>`,
};

// `text` is a StatText: see table/view_types.py.
export const StatText = {
  components: { Passage },
  props: ["text", "open"],
  emits: ["roll"],
  template: `
    <details class="panel stat-text" :open="open">
      <summary class="name">{{ text.heading }}</summary>
      <Passage v-for="passage in text.own" :passage="passage" @roll="(...given) => $emit('roll', ...given)" />
      <div v-if="text.own.length" class="part-title">As Buckler runs it</div>
      <Passage v-for="passage in text.read" :passage="passage" @roll="(...given) => $emit('roll', ...given)" />
    </details>`,
};

export const DiceBox = {
  props: ["disabled"],
  emits: ["roll"],
  data: () => ({ typed: "", show: false }),
  template: `
    <form class="line no-wrap dice-box" @submit.prevent="roll">
      <input ref="box" v-model="typed" class="remark grow" placeholder="Roll dice, such as 2d6+3" aria-label="Roll dice" maxlength="200"
             autocomplete="off" autocapitalize="off" :disabled="disabled" @keydown.esc="$event.target.blur()" @focus="$event.target.select()">
      <label class="muted" title="The players see the result"><input type="checkbox" v-model="show"> show</label>
      <button class="key" :disabled="disabled">Roll</button>
    </form>`,
  methods: {
    focus() {
      this.$refs.box.focus();
    },
    // The keys then go back to the board.
    roll() {
      this.$emit("roll", { dice: this.typed.trim() || "d20", show: this.show });
      this.$refs.box.blur();
    },
  },
};
