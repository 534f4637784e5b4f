package dev.penstock.torture.model;

import dev.penstock.torture.rig.Checkout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A checkout's command, called in this process: a JVM for each call would take ten times as long. */
public final class InProcess {
    record Result(int status, String output) {}

    private final Checkout checkout;
    private final ClassLoader classes;
    private final Constructor<?> invocation;
    private final Method run;

    public InProcess(Checkout checkout) throws IOException, ReflectiveOperationException {
        this.checkout = checkout;
        classes = new URLClassLoader(
                new URL[] {checkout.command().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        run = Stream.of(classes.loadClass("dev.penstock.cli.Main").getDeclaredMethods())
                .filter(method -> method.getName().equals("run") && method.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        Class<?> call = run.getParameterTypes()[0];
        invocation = call.getDeclaredConstructor(Map.class, PrintWriter.class, PrintWriter.class);

        invocation.setAccessible(true);
        run.setAccessible(true);
    }

    /** In a process of its own, which can be killed. */
    Process start(Path home, List<String> arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                checkout.command().toString()));
        words.addAll(arguments);
        ProcessBuilder process =
                new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        process.environment().put("PENSTOCK_HOME", home.toString());
        return process.start();
    }

    Result call(Path home, List<String> arguments) {
        StringWriter output = new StringWriter();
        PrintWriter out = new PrintWriter(output, true);
        Thread.currentThread().setContextClassLoader(classes);
        try {
            Object call = invocation.newInstance(Map.of("PENSTOCK_HOME", home.toString()), out, out);
            return new Result((int) run.invoke(null, call, arguments.toArray(String[]::new)), output.toString());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The command could not be called", e);
        }
    }
}
