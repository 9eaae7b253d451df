package loopmark.serverudp.cli;

import io.netty.channel.EventLoop;
import java.util.function.BiFunction;
import loopmark.activation.service.Activation;
import loopmark.activation.service.ActivationOptions;
import loopmark.core.cli.ByteSize;
import loopmark.core.cli.Program;
import loopmark.core.cli.UsageError;
import loopmark.core.server.ServerCommand;
import loopmark.core.server.ServerRuntime;
import loopmark.core.server.Service;
import loopmark.core.udp.Batching;
import loopmark.core.udp.Datagrams;
import loopmark.core.udp.Outbox;
import loopmark.core.udp.SocketBuffers;
import loopmark.core.udp.UdpConfig;
import loopmark.core.udp.UdpOptions;
import loopmark.serverudp.reply.ActivateResponder;
import loopmark.serverudp.reply.CountResponder;
import loopmark.serverudp.reply.Mode;
import loopmark.serverudp.reply.Responder;
import loopmark.serverudp.reply.TextbookCountResponder;
import loopmark.serverudp.socket.ServerConfig;
import loopmark.serverudp.socket.UdpServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The UDP server as a program. */
@Command(
        name = "server-udp",
        description = "Answers each UDP datagram, or counts why it did not.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  java -jar server-udp.jar",
            "  java -jar server-udp.jar --transport nio --batching off --report-every 100000",
            "  java -jar server-udp.jar --mode echo --threads 4 --buffer-size 10MiB",
            "  java -jar server-udp.jar --mode activate --redis redis://127.0.0.1"
        })
public final class UdpServerCommand extends ServerCommand {
    private static final int DEFAULT_PORT = 5683;
    private static final String STORE_FLAGS = "stores";

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "count (default): a token and the number of requests so far. echo: the datagram."
                    + " activate: the outcome of a device activation.")
    private Mode mode = Mode.COUNT;

    @Option(
            names = "--max-datagram",
            paramLabel = "SIZE",
            description = "Longer datagrams are counted, not answered (default: ${DEFAULT-VALUE}).")
    private ByteSize maxDatagram = new ByteSize(Datagrams.MAX_BYTES);

    @Option(
            names = "--report-every",
            paramLabel = "N",
            description = "Print on standard error how long each N requests of a socket took.")
    private long reportEvery;

    @Mixin
    private UdpOptions udpOptions;

    @Mixin(name = STORE_FLAGS)
    private ActivationOptions storeOptions;

    @Spec
    private CommandSpec command;

    public UdpServerCommand() {
        super(DEFAULT_PORT, 1);
    }

    public static void main(String[] args) {
        System.exit(Program.run(new UdpServerCommand(), args));
    }

    @Override
    protected Service.Bound serve(ServerRuntime runtime) {
        if (mode != Mode.ACTIVATE) {
            refuseStoreFlags();
        }
        UdpConfig udp = udpOptions.resolve(runtime.loops().transport());
        UdpServer server =
                UdpServer.bind(runtime, new ServerConfig(mode, udp, maxDatagram.asInt("--max-datagram"), reportEvery));
        server.serve(responders(runtime, udp));
        announce(runtime, udp, server.buffers());
        return new Service.Bound(server.address().getPort());
    }

    private void refuseStoreFlags() {
        CommandSpec stores = command.mixins().getOrDefault(STORE_FLAGS, CommandSpec.create());
        for (OptionSpec given : command.commandLine().getParseResult().matchedOptions()) {
            if (stores.findOption(given.longestName()) != null) {
                throw new UsageError(given.longestName() + " needs --mode activate; no other mode uses a store");
            }
        }
    }

    private BiFunction<EventLoop, Outbox, Responder> responders(ServerRuntime runtime, UdpConfig udp) {
        return switch (mode) {
            case COUNT ->
                (loop, outbox) -> udp.batching() == Batching.OFF
                        ? new TextbookCountResponder(outbox)
                        : new CountResponder(outbox);
            case ECHO -> (loop, outbox) -> outbox::send;
            case ACTIVATE -> {
                Activation activation = runtime.onStop(Activation.start(storeOptions.toConfig(), runtime));
                yield (loop, outbox) -> new ActivateResponder(activation, loop, outbox);
            }
        };
    }

    private static void announce(ServerRuntime runtime, UdpConfig udp, SocketBuffers granted) {
        runtime.setting("batching", udp.batching());
        runtime.setting("gro", udp.gro());
        runtime.setting("bufferSize", new ByteSize(udp.bufferBytes()));
        runtime.setting("receiveBufferBytes", granted.receiveBytes());
        runtime.setting("sendBufferBytes", granted.sendBytes());
        granted.shortfall(udp).ifPresent(System.err::println);
    }
}
