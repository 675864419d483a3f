// The board's keyboard, as a mixin. Keys pressed while the server is answering are kept, in order.

export const HOTKEYS = 9;

const step = (list, from, by) => list[(Math.max(list.indexOf(from), by < 0 ? 0 : -1) + by + list.length) % list.length];

export const keyboard = {
  data: () => ({ typedAhead: [] }),
  mounted() {
    addEventListener("keydown", this.pressed);
  },
  unmounted() {
    removeEventListener("keydown", this.pressed);
  },
  methods: {
    moveCursor(by) {
      this.cursor = step(this.view.seats.map((seat) => seat.id), this.cursor ?? this.view.turn, by);
      this.reveal(".seat.cursor");
    },
    promptKeys(event) {
      const prompt = this.view.prompt;
      const keys = { r: () => this.act("answer", { rest: event.shiftKey }), escape: () => this.act("cancel") };
      if (prompt.dice) {
        if (/^\d$/.test(event.key)) this.$refs.prompt.focus();
        return keys;
      }
      prompt.options.forEach((_, place) => (keys[place + 1] = () => this.$refs.prompt.choose(place)));
      return { ...keys, enter: () => this.$refs.prompt.choose(prompt.options.findIndex((each) => each.name === prompt.usual)) };
    },
    turnKeys() {
      const family = this.families.find((kin) => kin.includes(this.move));
      const keys = {
        b: () => this.act("begin"),
        n: () => this.act("next"),
        d: () => this.act("delay"),
        a: () => (this.bursting ? this.use(null) : this.act("play")),
        f: () => this.actor?.side === "foes" && this.act("play", { onward: true }),
        e: () => this.view.ending && this.act("end"),
        c: () => this.cues.length && this.follow(this.cues[0]),
        x: () => this.$emit("area"),
        h: () => this.adjust(this.cursor ?? this.actor?.id),
        o: () => (this.standIn = this.cursor === this.actor?.id ? null : this.cursor),
        s: () => step(this.ways, this.ways.find((way) => way.chosen), 1)?.choose(),
        v: () => (this.granted.edge = step([0, 1, -1], this.granted.edge, 1)),
        "+": () => this.granted.bonus++,
        "-": () => this.granted.bonus--,
        escape: () => (this.standIn = this.cursor = this.moveName = null),
        arrowleft: () => (this.moveName = step(this.families, family, -1)?.[0].name),
        arrowright: () => (this.moveName = step(this.families, family, 1)?.[0].name),
        arrowup: () => this.moveCursor(-1),
        arrowdown: () => this.moveCursor(1),
        " ": () => this.aim(this.seat(this.cursor)),
        enter: () => (this.ticked.length ? this.use(this.ticked) : this.aim(this.seat(this.cursor))),
      };
      this.aimedAt.slice(0, HOTKEYS).forEach((seat, place) => (keys[place + 1] = () => this.aim(seat)));
      return keys;
    },
    bindingOf(event) {
      const steps = { z: () => this.act(event.shiftKey ? "redo" : "undo"), y: () => this.act("redo") };
      return { ...steps, ...(this.view.prompt ? this.promptKeys(event) : this.turnKeys()) }[event.key.toLowerCase()];
    },
    pressed(event) {
      const key = event.key.toLowerCase();
      const typing = event.target.matches("textarea, select, input:not(#dice, [type=checkbox])");
      const pressing = event.target.matches("button") && ["enter", " "].includes(key);
      const modified = event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key));
      if (!this.$el.offsetParent || typing || pressing || modified || document.querySelector(".q-dialog, .q-menu")) return;
      const run = this.bindingOf(event);
      if (run) event.preventDefault();
      if (event.repeat && !key.startsWith("arrow")) return;
      if (!this.busy()) {
        this.typedAhead = [];
        run?.();
      } else if (!this.view.prompt || /^[a-z]$/.test(key)) this.typedAhead.push(event);
    },
    async catchUp(refusal) {
      if (refusal || this.view.prompt) this.typedAhead = []; // those keys were not meant for this
      while (this.typedAhead.length && !this.sent) {
        this.bindingOf(this.typedAhead.shift())?.();
        await this.$nextTick();
      }
    },
  },
};
