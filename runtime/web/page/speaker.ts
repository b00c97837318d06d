// Plays the mixer's samples, as buffers that are scheduled end to end.
//
// An AudioWorklet would need a secure origin, and would still wait on this thread for its samples.

/** `Mixer::RATE`. All lengths here are in sample frames. */
const RATE = 48_000;
/** How far ahead to mix. It grows when the sound runs dry, and shrinks while it doesn't. */
const LEAD = { least: 0.05 * RATE, most: 0.2 * RATE, growth: 0.02 * RATE, decay: 1 };
/** Less isn't worth a buffer. */
const SHORTEST_BUFFER = 512;

export class Speaker {
  private context: AudioContext | undefined;
  private lead = LEAD.least;
  /** Where the next buffer starts, on the context's clock. */
  private end = 0;
  private lastMilliseconds = 0;

  /** Call it on a gesture. */
  wake(): void {
    this.context ??= new AudioContext({ sampleRate: RATE });
    if (this.context.state !== "running") void this.context.resume();
  }

  /** Until it is woken, it takes samples in real time and drops them, or all the sounds so far would play at once. */
  framesDue(milliseconds: number): number {
    const elapsed = ((milliseconds - this.lastMilliseconds) / 1000) * RATE;
    this.lastMilliseconds = milliseconds;
    if (this.context?.state !== "running") return Math.round(Math.min(elapsed, LEAD.most));

    const now = Math.ceil(this.context.currentTime * RATE);
    if (this.end > now) {
      this.lead = Math.max(this.lead - LEAD.decay, LEAD.least);
    } else {
      if (this.end > 0) this.lead = Math.min(this.lead + LEAD.growth, LEAD.most);
      // A buffer that starts late would overlap the next.
      this.end = now + SHORTEST_BUFFER;
    }
    const due = now + this.lead - this.end;
    return due < SHORTEST_BUFFER ? 0 : due;
  }

  play(interleaved: Float32Array): void {
    if (this.context?.state !== "running") return;
    const frames = interleaved.length / 2;
    const buffer = this.context.createBuffer(2, frames, RATE);
    for (const channel of [0, 1]) {
      const samples = buffer.getChannelData(channel);
      for (let frame = 0; frame < frames; frame++) samples[frame] = interleaved[2 * frame + channel] ?? 0;
    }
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.start(this.end / RATE);
    this.end += frames;
  }
}
