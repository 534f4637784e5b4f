package dev.penstock.bench.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** Passes a server's connections on, and counts the bytes that it sends. */
public final class CountingRelay implements AutoCloseable {
    private final ServerSocket listener;
    private final AtomicLong sent = new AtomicLong();

    public CountingRelay(int port) {
        try {
            this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        untilClosed(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                pass(client, server, new AtomicLong());
                pass(server, client, sent);
            }
        });
    }

    private static void pass(Socket from, Socket to, AtomicLong bytes) {
        untilClosed(() -> {
            try (to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                    bytes.addAndGet(read);
                    to.getOutputStream().write(buffer, 0, read);
                }
            }
        });
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void untilClosed(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // Either side may hang up first.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Since it was last asked. */
    public long takeBytes() {
        return sent.getAndSet(0);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
