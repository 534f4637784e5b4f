package dev.penstock.loader.run;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.text.KeyedHash;
import dev.penstock.text.Secret;
import dev.penstock.yaml.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** What erased keys are hashed with: {@code mask_key}, or else a secret in a file of {@code PENSTOCK_HOME}. */
public record ErasureSecret(Pipeline pipeline) {
    public Path file() {
        return pipeline.home().resolve("erasure-key");
    }

    Optional<KeyedHash> withFingerprint(String fingerprint) {
        return Stream.concat(pipeline.maskKey().stream(), inFile().stream())
                .filter(secret -> secret.fingerprint().equals(fingerprint))
                .findFirst();
    }

    private Optional<KeyedHash> inFile() {
        return Optional.of(file())
                .filter(Files::exists)
                .map(file -> new KeyedHash(new Secret(TextFile.read(file).strip())));
    }

    /** The folder is not made here: a service without one would lose the secret with its container. */
    public KeyedHash getOrMake() {
        return pipeline.maskKey().or(this::inFile).orElseGet(() -> {
            byte[] random = new byte[32];
            new SecureRandom().nextBytes(random);
            try {
                // Only its owner may read a temporary file.
                Files.move(
                        Files.writeString(
                                Files.createTempFile(pipeline.home(), "secret", ""),
                                HexFormat.of().formatHex(random)),
                        file());
            } catch (IOException e) {
                throw new PenstockException(
                        pipeline.name(),
                        "it has no `mask_key` to remember erased keys by, and " + file() + " cannot be written",
                        e.toString(),
                        "Give the pipeline file a `mask_key`.",
                        e);
            }
            return inFile().orElseThrow();
        });
    }
}
