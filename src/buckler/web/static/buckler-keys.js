// The board's keyboard, as a mixin. Keys pressed while the server is answering are kept, in order.

import { keyOf } from "buckler-prompt";

export const HOTKEYS = 9;

const step = (list, from, by) => list[(Math.max(list.indexOf(from), by < 0 ? 0 : -1) + by + list.length) % list.length];

const ARROWS = ["arrowleft", "arrowright", "arrowup", "arrowdown"];

const ownKeys = (control) => ["enter", " ", ...(control.matches("[role=tab], select") ? ARROWS : [])];

export const keyboard = {
  data: () => ({
    typedAhead: [],
    spareEnter: 0, // until when one is only the end of a number that has already sent itself
    tabbing: false, // the focus is where Tab put it. One that a click left behind does not get the keys.
  }),
  mounted() {
    this.tabbing = !!document.querySelector(":focus-visible");
    addEventListener("keydown", this.pressed, true);
    addEventListener("pointerdown", this.pointed, true);
  },
  unmounted() {
    removeEventListener("keydown", this.pressed, true);
    removeEventListener("pointerdown", this.pointed, true);
  },
  methods: {
    moveCursor(by) {
      this.cursor = step(this.view.seats.map((seat) => seat.id), this.cursor ?? this.view.turn, by);
      this.reveal(".seat.cursor");
    },
    promptKeys(event) {
      const [box, prompt] = [this.$refs.prompt, this.$refs.prompt.now];
      const keys = { r: () => box.leave(event.shiftKey), escape: () => this.act("cancel") };
      if (prompt.dice) {
        if (/^[\dh=]$/.test(event.key) && !event.target.matches(".roll")) box.focus();
        return prompt.bonus ? { ...keys, "=": () => box.focus("total") } : keys;
      }
      for (const place of prompt.options.keys()) keys[keyOf(prompt, place)] = () => box.choose(place);
      return { ...keys, enter: () => box.choose(prompt.options.findIndex((each) => each.name === prompt.usual)) };
    },
    turnKeys() {
      const family = this.families.find((kin) => kin.includes(this.move));
      const keys = {
        c: () => this.cues.length && this.follow(this.cues[0]),
        g: () => this.canMob && (this.mobbing = !this.mobbing),
        m: () => this.$refs.moves?.find(),
        t: () => this.$el.querySelector(".hit-for")?.focus(),
        "/": () => this.$refs.dice.focus(),
        x: () => this.$emit("area"),
        h: () => this.adjust(this.cursor ?? this.actor?.id),
        o: () => (this.standIn = this.cursor === this.view.turn ? null : this.cursor),
        s: () => step(this.ways, this.ways.find((way) => way.chosen), 1)?.choose(),
        v: () => (this.granted.edge = step([0, 1, -1], this.granted.edge, 1)),
        "+": () => this.granted.bonus++,
        "-": () => this.granted.bonus--,
        escape: this.letGo,
        arrowleft: () => (this.moveName = step(this.families, family, -1)?.[0].name),
        arrowright: () => (this.moveName = step(this.families, family, 1)?.[0].name),
        arrowup: () => this.moveCursor(-1),
        arrowdown: () => this.moveCursor(1),
        " ": () => this.aim(this.seat(this.cursor)),
        enter: () => this.aim(this.moveName && this.move?.aim === "self" ? this.actor : this.seat(this.cursor)),
      };
      for (const [place, seat] of this.aimedAt.slice(0, HOTKEYS).entries()) keys[place + 1] = () => this.aim(seat);
      for (const { hotkey, run } of this.commands) if (hotkey) keys[hotkey.toLowerCase()] = run;
      return keys;
    },
    bindingOf(event) {
      const steps = { z: () => this.act(event.shiftKey ? "redo" : "undo"), y: () => this.act("redo") };
      return { ...steps, ...(this.view.prompt ? this.promptKeys(event) : this.turnKeys()) }[event.key.toLowerCase()];
    },
    pointed() {
      this.spareEnter = 0;
      this.tabbing = false;
    },
    pressed(event) {
      const [key, focused] = [event.key.toLowerCase(), event.target];
      if (key === "tab") this.tabbing = true;
      const spare = key === "enter" && Date.now() < this.spareEnter;
      this.spareEnter = 0;
      if (spare) return event.preventDefault();
      const inWords = focused.matches(".roll") && /[a-z]/i.test(focused.value) && key !== "escape"; // as in "7 extra 2"
      const typing = inWords || focused.matches("textarea, input:not(.roll, [type=checkbox])");
      const modified = event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key));
      if (!this.$el.offsetParent || typing || modified || document.querySelector(".q-dialog, .q-menu")) return;
      const run = this.bindingOf(event);
      if (!focused.matches("body, .roll")) {
        if (this.tabbing && (!run || ownKeys(focused).includes(key))) return;
        event.stopPropagation();
        if (!run && ownKeys(focused).includes(key)) event.preventDefault();
        if (document.activeElement === focused) focused.blur();
      }
      if (run) event.preventDefault();
      if (event.repeat && !ARROWS.includes(key)) return;
      if (!this.busy()) {
        this.typedAhead = [];
        run?.();
      } else if (key === "=") run?.();
      else if (!this.view.prompt || /^[a-z]$/.test(key)) this.typedAhead.push(event);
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
