package loopmark.clienthttp.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server that misbehaves as told, with a thread for each connection. The connection closes when its script ends. */
final class ScriptedServer implements AutoCloseable {
    static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi";

    interface Script {
        void run(Peer peer) throws IOException;
    }

    /** A connection; {@code number} counts them from 0. */
    record Peer(int number, Socket socket, BufferedReader in) {
        /** Waits for the head of a request; false when the client has gone. */
        boolean awaitRequest() throws IOException {
            String line = in.readLine();
            while (line != null && !line.isEmpty()) {
                line = in.readLine();
            }
            return line != null;
        }

        void write(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        }

        void answerAll(String reply) throws IOException {
            while (awaitRequest()) {
                write(reply);
            }
        }

        void ignoreTheRest() throws IOException {
            in.transferTo(Writer.nullWriter());
        }

        /** Closes without a reset, whatever the client has sent. */
        void hangUp() throws IOException {
            socket.shutdownOutput();
            ignoreTheRest();
        }
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    ScriptedServer(Script script) throws IOException {
        threads.submit(() -> {
            for (int number = 0; !listener.isClosed(); number++) {
                Socket socket = listener.accept();
                Peer peer = new Peer(
                        number, socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1)));
                threads.submit(() -> {
                    try (socket) {
                        script.run(peer);
                    }
                    return null;
                });
            }
            return null;
        });
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort() + "/";
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
