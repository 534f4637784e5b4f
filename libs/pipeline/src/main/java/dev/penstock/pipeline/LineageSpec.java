package dev.penstock.pipeline;

import dev.penstock.text.Secret;
import java.util.Optional;

/** Where to send OpenLineage events. */
public record LineageSpec(Secret url, Optional<Secret> apiKey, String namespace) {}
