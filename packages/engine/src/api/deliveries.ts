import type { BaseUpdate, BaseUpdateRequest, DeliveryOffer, MovedBase, User } from "../protocol/index.ts";

/** What stands between a change and the person's repository. None of it needs a worker or a sandbox. */
export interface Deliveries {
  offer(user: User, id: string): Promise<DeliveryOffer>;
  /** Null when the base branch is where the task left it, is gone, or was never a branch. */
  movedBase(user: User, id: string): Promise<MovedBase | null>;
  /** Merges the change onto the end of its base branch, which voids the proof. */
  updateBase(user: User, id: string, request: BaseUpdateRequest): Promise<BaseUpdate>;
}
