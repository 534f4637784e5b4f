package dev.penstock.connector.sqlserver;

import java.util.List;
import java.util.Optional;

/**
 * What is hashed of a table.
 *
 * @param key gives a row its bucket
 * @param salt hex digits, or nothing
 */
record Hashed(Selection table, List<Attribute> key, Optional<Attribute> cursor, String salt) {}
