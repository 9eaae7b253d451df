package loopmark.testkit;

import io.netty.util.LeakPresenceDetector;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that leaves a Netty buffer unreleased. JUnit finds it by itself, in every module. */
public final class LeakCheck implements AfterAllCallback {
    @Override
    public void afterAll(ExtensionContext context) {
        // A nested class ends while its outer class's servers still hold buffers.
        if (context.getEnclosingTestClasses().isEmpty()) {
            LeakPresenceDetector.check();
        }
    }
}
