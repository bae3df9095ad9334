"""HTTP in and out: routes, SSE framing and the one error mapping."""
