package loopmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Machines with a real sshd each, in network namespaces that are joined only to the runner's, which routes between them.
 * A namespace has no name and ends with its last process.
 */
public final class SshTestNetwork implements AutoCloseable {
    // The tmpfs keeps sshd's own folder off the real /run.
    private static final String SSHD = "mount -t tmpfs none /run && mkdir /run/sshd && exec \"$0\" -D -e -f \"$1\"";

    private record Machine(Child sshd, Path namespace, Path temporary) {}

    private final Path folder;
    private final String ip = Programs.require("ip");
    private final String sshd = Programs.require("sshd");
    private final Map<String, Machine> machines = new LinkedHashMap<>();
    private final Child router;

    /** Skips the calling test where namespaces cannot be made; root in a container often may not. */
    public static SshTestNetwork in(Path folder) throws IOException {
        assumeTrue(Child.run("sh", "-c", "unshare --net --mount true").exit() == 0, "network namespaces need root");
        Programs.require("ssh");
        return new SshTestNetwork(folder);
    }

    private SshTestNetwork(Path folder) throws IOException {
        this.folder = folder;
        String keygen = Programs.require("ssh-keygen");
        for (String key : List.of("host-key", "user-key")) {
            succeed(List.of(keygen, "-q", "-t", "ed25519", "-N", "", "-f", folder + "/" + key));
        }
        Files.writeString(folder.resolve("known-hosts"), "* " + Files.readString(folder.resolve("host-key.pub")));
        Files.writeString(sshConfig(), """
                IdentityFile %1$s/user-key
                IdentitiesOnly yes
                IdentityAgent none
                UserKnownHostsFile %1$s/known-hosts
                UpdateHostKeys no
                """.formatted(folder));
        router = Child.start("unshare", "--net", "sh", "-c", "echo ready && exec cat");
        await().atMost(Child.TIMEOUT).until(() -> router.out().contains("ready"));
        succeed(inRouter(List.of("sh", "-ec", ip + " link set lo up; echo 1 >/proc/sys/net/ipv4/ip_forward")));
    }

    public Path sshConfig() {
        return folder.resolve("ssh-config");
    }

    /** Adds a machine at 198.18.N.2; the runner is at 198.18.N.1 on its link. */
    public void add(String name) throws IOException {
        String subnet = "198.18." + (machines.size() + 1);
        Path home = Files.createDirectories(folder.resolve(name));
        Path temporary = Files.createDirectories(home.resolve("it's temporary"));
        // Login scripts that print are common.
        Files.writeString(home.resolve(".bashrc"), "printf 'Welcome\\nto %s' " + name + "\n");
        Path config = Files.writeString(home.resolve("sshd-config"), """
                HostKey %1$s/host-key
                AuthorizedKeysFile %1$s/user-key.pub
                AuthenticationMethods publickey
                PermitRootLogin prohibit-password
                StrictModes no
                PidFile none
                SetEnv HOME=%2$s "TMPDIR=%3$s"
                """.formatted(folder, home, temporary));
        Child daemon = Child.start("unshare", "--net", "--mount", "sh", "-c", SSHD, sshd, config.toString());
        await().atMost(Child.TIMEOUT)
                .until(() ->
                        daemon.err().contains("listening") || !daemon.process().isAlive());
        assertThat(daemon.err()).contains("listening");
        machines.put(name, new Machine(daemon, namespace(daemon.process().pid()), temporary));

        long pid = daemon.process().pid();
        ip(router, "link add " + name + " type veth peer name uplink netns " + pid);
        ip(router, "address add " + subnet + ".1/24 dev " + name);
        ip(router, "link set " + name + " up");
        ip(daemon, "address add " + subnet + ".2/24 dev uplink");
        ip(daemon, "link set lo up");
        ip(daemon, "link set uplink up");
        ip(daemon, "route add default via " + subnet + ".1");
        Files.writeString(
                sshConfig(), Files.readString(sshConfig()) + "Host " + name + "\n  HostName " + subnet + ".2\n");
    }

    /** The command, run where the runner belongs. */
    public List<String> inRouter(List<String> command) {
        return inside(router, command);
    }

    /** Drops the link without closing any connection. */
    public void cut(String name) {
        ip(router, "link set " + name + " down");
    }

    /** The names of the programs that run on a machine, apart from sshd. */
    public List<String> programsOn(String name) {
        return processesOn(machine(name))
                .flatMap(process -> process.info().command().stream())
                .map(command -> Path.of(command).getFileName().toString())
                .filter(program -> !program.startsWith("sshd"))
                .toList();
    }

    public void awaitClean(String name) {
        await().atMost(Child.TIMEOUT).untilAsserted(() -> {
            assertThat(programsOn(name)).isEmpty();
            assertThat(machine(name).temporary()).isEmptyDirectory();
        });
    }

    private Machine machine(String name) {
        return Objects.requireNonNull(machines.get(name), name);
    }

    private static Stream<ProcessHandle> processesOn(Machine machine) {
        return ProcessHandle.allProcesses().filter(process -> {
            try {
                return namespace(process.pid()).equals(machine.namespace());
            } catch (IOException ended) {
                return false;
            }
        });
    }

    private static Path namespace(long pid) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/net"));
    }

    private void ip(Child owner, String arguments) {
        succeed(inside(owner, List.of((ip + " " + arguments).split(" "))));
    }

    private static List<String> inside(Child owner, List<String> command) {
        List<String> entered = new ArrayList<>(
                List.of("nsenter", "--net", "--target", "" + owner.process().pid()));
        entered.addAll(command);
        return entered;
    }

    private static void succeed(List<String> command) {
        Child.Result result = Child.run(command);
        assertThat(result.exit()).as("%s: %s", command, result.err()).isZero();
    }

    @Override
    public void close() {
        machines.values().forEach(machine -> machine.sshd().close());
        router.close();
    }
}
