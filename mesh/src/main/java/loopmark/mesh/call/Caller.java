package loopmark.mesh.call;

import java.util.function.Consumer;

/** Takes calls on one event loop and answers them there. */
public interface Caller {
    /** Takes over the call's parameter. {@code done} runs exactly once, perhaps before this returns. */
    void call(Call call, Consumer<Result> done);

    /** Ends a call that goes no further. */
    static void refuse(Call call, Consumer<Result> done, Result why) {
        call.parameter().release();
        done.accept(why);
    }
}
