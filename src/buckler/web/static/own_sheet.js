// A character's printed sheet, laid out for a phone. Each of `cards` is a Printed: see lab/cards.py.

export default {
  props: ["cards"],
  template: `
    <div class="stack own-sheet">
      <section v-for="card in cards" class="panel">
        <div><div class="panel-title">{{ card.name }}</div><div class="muted">{{ card.about }}</div></div>
        <div class="boxes">
          <div v-for="[label, value, note] in [...card.system[0], ...card.figures]">{{ label }}<b>{{ value }}</b>{{ note }}</div>
        </div>
        <div v-for="[name, ...cells] in card.attacks.slice(1)">
          <b>{{ name }}</b> {{ attack(card.attacks[0].slice(1), cells) }}
        </div>
        <div v-for="note in card.system[1]" class="muted">{{ note }}</div>
        <table v-for="rows in [card.system[2], ...card.scores].filter(Boolean)">
          <tr v-for="(_, column) in rows[0]">
            <component :is="column && place ? 'td' : 'th'" v-for="(row, place) in rows">{{ row[column] }}</component>
          </tr>
        </table>
        <div v-for="[name, words] in card.abilities"><b>{{ name }}.</b> {{ words }}</div>
      </section>
    </div>`,
  methods: {
    attack: (labels, cells) => cells.map((cell, place) => cell && `${labels[place].toLowerCase()}\u00a0${cell}`.trim()).filter(Boolean).join(" · "),
  },
};
