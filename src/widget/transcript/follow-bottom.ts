import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** A reader who scrolls down to within this many pixels of the end is following again. */
const slack = 24;

/** Keeps a scrolling box at its end as it grows, unless the reader has scrolled away. Then it keeps their place. */
export class FollowBottom implements ReactiveController {
  following = true;
  /** Whether there is anything below the view. */
  hasMore = false;

  #observer?: ResizeObserver;
  #top = 0;
  /** The first item in view, and where in the box's content it was. */
  #anchor?: { item: HTMLElement; offset: number };

  /** `afterResize` is called a frame after the box or its content changes size, when it may change them again. */
  constructor(
    private readonly host: ReactiveControllerHost & Element & { box: Element | null },
    private readonly afterResize: () => void,
  ) {
    host.addController(this);
  }

  async hostConnected() {
    await this.host.updateComplete;
    const { box } = this.host;
    if (!box?.firstElementChild || !this.host.isConnected) return;
    // A box that was detached has forgotten its position.
    if (this.#top) box.scrollTop = this.#top;
    this.#observer ??= new ResizeObserver(() => {
      // The scroll event of a reader who has just left may not have arrived yet.
      this.onScroll();
      if (this.following) this.follow();
      requestAnimationFrame(this.afterResize);
    });
    this.#observer.observe(box);
    this.#observer.observe(box.firstElementChild);
  }

  hostDisconnected() {
    this.#observer?.disconnect();
  }

  /** Only scrolling up stops the following, since growing content also moves the end away. */
  readonly onScroll = () => {
    const { box } = this.host;
    if (!box?.clientHeight) return;
    this.#keepPlace(box);
    const distance = box.scrollHeight - box.clientHeight - box.scrollTop;
    if (this.hasMore !== distance > 1) {
      this.hasMore = distance > 1;
      if (!this.following) this.host.requestUpdate();
    }
    const moved = box.scrollTop - this.#top;
    if (moved < 0 && distance > 1) this.#setFollowing(false);
    else if (distance <= (moved > 0 ? slack : 1)) this.#setFollowing(true);
    this.#top = box.scrollTop;
  };

  /** Sets the box's own position, because `scrollIntoView` would move the page too. */
  readonly follow = () => {
    const { box } = this.host;
    if (box) box.scrollTop = box.scrollHeight;
    this.#top = box?.scrollTop ?? 0;
    this.#setFollowing(true);
  };

  /** Leaves the end for a place higher up, given in pixels from the top of what is in view. */
  moveBy(distance: number) {
    const { box } = this.host;
    if (!box) return;
    box.scrollTop += distance;
    this.#anchor = undefined;
    this.onScroll();
  }

  /** Holds the position, so that what the reader opens is not scrolled out of view. */
  hold() {
    this.onScroll();
    this.#setFollowing(false);
  }

  /** Scroll anchoring: offsets what was added above the view. Not every browser does this, and none at the very top. */
  #keepPlace(box: Element) {
    const anchor = this.#anchor;
    const shift = anchor?.item.isConnected ? anchor.item.offsetTop - anchor.offset : 0;
    if (shift && !this.following) {
      box.scrollTop += shift;
      this.#top += shift;
    }
    const items = [...(box.firstElementChild?.children ?? [])] as HTMLElement[];
    const item = items.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > box.scrollTop);
    this.#anchor = item && { item, offset: item.offsetTop };
  }

  #setFollowing(following: boolean) {
    if (following === this.following) return;
    this.following = following;
    this.host.requestUpdate();
  }
}
