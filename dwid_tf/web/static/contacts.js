// Telling writing from a resting hand.
//
// Every contact is followed from start to end, so a finger still writes after the heel of the hand
// has landed. A touch is the hand if a pen was down beside it, or another contact travelled further.

const STILL = 12; // pixels that a resting hand may drift, or a tap slide

export class Contacts {
  #down = new Map();
  /** Once a pen has written, touches are held back until the user asks for them. */
  isPenOnly = false;

  get isWriting() {
    return this.#down.size > 0;
  }

  get(pointerId) {
    return this.#down.get(pointerId);
  }

  begin({ pointerId, pointerType, clientX, clientY }) {
    const contact = { isTouch: pointerType === "touch", at: [clientX, clientY], travel: 0, rivalTravel: 0 };
    this.#down.set(pointerId, contact);
    this.isPenOnly ||= pointerType === "pen";
    const all = [...this.#down.values()];
    if (all.some(({ isTouch }) => !isTouch)) for (const each of all) each.isHand ||= each.isTouch;
    return contact;
  }

  move(contact, { clientX, clientY }) {
    const step = Math.hypot(clientX - contact.at[0], clientY - contact.at[1]);
    contact.at = [clientX, clientY];
    contact.travel += step;
    for (const other of this.#down.values()) if (other !== contact) other.rivalTravel += step;
  }

  /** What a contact is so far: "ink", "hand", or "held" for a finger's stroke while a pen is in use. */
  judge({ isTouch, isHand, travel, rivalTravel }, isCancelled = false) {
    if (!isTouch) return "ink";
    if (isHand || rivalTravel > Math.max(travel, STILL)) return "hand";
    // A device cancels a touch that it takes for a palm.
    if (travel < STILL && (this.isPenOnly || isCancelled)) return "hand";
    return this.isPenOnly ? "held" : "ink";
  }

  end(pointerId) {
    this.#down.delete(pointerId);
  }
}
