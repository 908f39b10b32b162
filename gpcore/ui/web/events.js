// What the user did, on its way to Python. Of events in quick succession Streamlit delivers only the
// last, so each message repeats all those that Python has not yet answered.

let count = 0;

export class Outbox {
  waiting = new Map(); // by topic, on which only the latest event matters

  update({ data, setTriggerValue }) {
    this.deliver = setTriggerValue;
    for (const [topic, { number }] of this.waiting) {
      if (number <= data.answered || data.session !== this.session) this.waiting.delete(topic);
    }
    this.session = data.session;
  }

  send(name, value, topic = name) {
    this.waiting.delete(topic);
    this.waiting.set(topic, { number: ++count, name, topic, value: structuredClone(value) });
    this.deliver("events", [...this.waiting.values()]);
  }

  // The value that was sent and is not yet answered. It outranks any that a reply holds.
  unanswered(topic) {
    return this.waiting.get(topic)?.value;
  }
}
