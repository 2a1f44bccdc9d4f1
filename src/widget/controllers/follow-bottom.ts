import type { ReactiveController, ReactiveControllerHost } from 'lit';

const slack = 24;

/** Keeps a scrolling box at its end as it grows, unless the reader has scrolled away. */
export class FollowBottom implements ReactiveController {
  following = true;
  /** Whether there is anything below the view. */
  hasMore = false;

  readonly #host: ReactiveControllerHost & Element;
  readonly #findBox: () => Element | null;
  #observer?: ResizeObserver;
  #top = 0;

  constructor(host: ReactiveControllerHost & Element, findBox: () => Element | null) {
    this.#host = host;
    this.#findBox = findBox;
    host.addController(this);
  }

  async hostConnected() {
    await this.#host.updateComplete;
    const box = this.#findBox();
    if (!box?.firstElementChild || !this.#host.isConnected) return;
    // A box that was detached has forgotten its position.
    box.scrollTop = this.#top;
    this.#observer ??= new ResizeObserver(() => {
      // The scroll event of a reader who has just left may not have arrived yet.
      this.onScroll();
      if (this.following) this.follow();
    });
    this.#observer.observe(box);
    this.#observer.observe(box.firstElementChild);
  }

  hostDisconnected() {
    this.#observer?.disconnect();
  }

  /** Only moving up counts as leaving: content that grows moves the end away as well. */
  readonly onScroll = () => {
    const box = this.#findBox();
    if (!box?.clientHeight) return;
    const distance = box.scrollHeight - box.clientHeight - box.scrollTop;
    if (this.hasMore !== distance > 1) {
      this.hasMore = distance > 1;
      if (!this.following) this.#host.requestUpdate();
    }
    const moved = box.scrollTop - this.#top;
    if (moved < 0 && distance > 1) this.#setFollowing(false);
    else if (distance <= (moved > 0 ? slack : 1)) this.#setFollowing(true);
    this.#top = box.scrollTop;
  };

  /** Sets the box's own position, because `scrollIntoView` would move the page too. */
  readonly follow = () => {
    const box = this.#findBox();
    if (box) box.scrollTop = box.scrollHeight;
    this.#top = box?.scrollTop ?? 0;
    this.#setFollowing(true);
  };

  /** Leaves the end for a place higher up, given in pixels from the top of what is in view. */
  moveBy(distance: number) {
    const box = this.#findBox();
    if (!box) return;
    box.scrollTop += distance;
    this.onScroll();
  }

  /** Holds the position, so that what the reader opens is not scrolled out of view. */
  hold() {
    this.onScroll();
    this.#setFollowing(false);
  }

  #setFollowing(following: boolean) {
    if (following === this.following) return;
    this.following = following;
    this.#host.requestUpdate();
  }
}
