package loopmark.mesh.link;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for a reply on one connection; only its loop touches it. An id holds its own place in the
 * table, so there is no hashing, boxing or locking, and a serial number, so a late reply matches no later call.
 */
public final class PendingCalls<T> {
    // An id:  | 0 | serial number, 39 bits | place, 24 bits |
    private static final int PLACE_BITS = 24;
    private static final int PLACE_MASK = (1 << PLACE_BITS) - 1;

    /** The most calls that a table can hold. */
    public static final int CAPACITY = 1 << PLACE_BITS;

    private final List<@Nullable T> calls = new ArrayList<>();
    private long[] ids = new long[16];
    private int[] freePlaces = new int[16];
    private int freeCount;
    private long serial;

    /** Returns the call's id, which is positive. */
    public long add(T call) {
        int place = freeCount > 0 ? freePlaces[--freeCount] : newPlace();
        calls.set(place, call);
        ids[place] = ((++serial << PLACE_BITS) | place) & Long.MAX_VALUE;
        return ids[place];
    }

    /** Null if no call with this id is waiting. */
    public @Nullable T remove(long id) {
        int place = (int) id & PLACE_MASK;
        if (place >= calls.size() || ids[place] != id) {
            return null;
        }
        T call = calls.set(place, null);
        if (call != null) {
            freePlaces[freeCount++] = place;
        }
        return call;
    }

    /** The calls that match, as a list of their own: answering one may change the table. */
    public List<T> select(Predicate<T> wanted) {
        return find(wanted, false);
    }

    /** Like {@link #select}, and takes them out. */
    public List<T> removeIf(Predicate<T> wanted) {
        return find(wanted, true);
    }

    public int size() {
        return calls.size() - freeCount;
    }

    private List<T> find(Predicate<T> wanted, boolean remove) {
        List<T> found = new ArrayList<>();
        for (int place = 0; place < calls.size(); place++) {
            T call = calls.get(place);
            if (call != null && wanted.test(call)) {
                found.add(call);
                if (remove) {
                    remove(ids[place]);
                }
            }
        }
        return found;
    }

    private int newPlace() {
        int place = calls.size();
        assert place < CAPACITY;
        if (place == ids.length) {
            ids = Arrays.copyOf(ids, 2 * place);
            freePlaces = Arrays.copyOf(freePlaces, 2 * place);
        }
        calls.add(null);
        return place;
    }
}
