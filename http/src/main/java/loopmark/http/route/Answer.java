package loopmark.http.route;

/** What a route gives: a {@link Reply} now, one {@link Later}, or a {@link Streamed} body. */
public interface Answer {}
