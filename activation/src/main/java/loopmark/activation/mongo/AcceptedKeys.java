package loopmark.activation.mongo;

import loopmark.activation.store.KeyHash;

/**
 * A fixed-size memory of the hashes that MongoDB has accepted. It only chooses which statement to send: MongoDB checks
 * every key all the same. A wrong answer therefore costs time and nothing else, and threads may race on the table.
 */
final class AcceptedKeys {
    private static final int SLOTS = 1 << 20;
    // A hash may sit in any slot of its bucket, so that a few neighbours do not keep evicting each other.
    private static final int BUCKET = 8;
    private static final int EMPTY = 0;

    private final int[] fingerprints = new int[SLOTS];

    boolean contains(KeyHash hash) {
        return find(hash, fingerprint(hash)) >= 0;
    }

    void add(KeyHash hash) {
        if (!contains(hash)) {
            int free = find(hash, EMPTY);
            fingerprints[free >= 0 ? free : bucket(hash) + ((int) hash.third() & (BUCKET - 1))] = fingerprint(hash);
        }
    }

    void remove(KeyHash hash) {
        int slot = find(hash, fingerprint(hash));
        if (slot >= 0) {
            fingerprints[slot] = EMPTY;
        }
    }

    private int find(KeyHash hash, int value) {
        int bucket = bucket(hash);
        for (int slot = bucket; slot < bucket + BUCKET; slot++) {
            if (fingerprints[slot] == value) {
                return slot;
            }
        }
        return -1;
    }

    private static int bucket(KeyHash hash) {
        return (int) hash.first() & (SLOTS - BUCKET);
    }

    private static int fingerprint(KeyHash hash) {
        return (int) hash.second() | 1; // never EMPTY
    }
}
