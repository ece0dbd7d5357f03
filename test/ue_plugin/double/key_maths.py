"""The engine's transform maths and key storage. A key is (translation, rotation, scale), as tuples."""

import math
from array import array

IDENTITY = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0))


def multiply(a, b):
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def conjugate(q):
    return (-q[0], -q[1], -q[2], q[3])


def compose(child, parent):
    scaled = [c * p for c, p in zip(child[0], parent[2])]
    turned = multiply(multiply(parent[1], (*scaled, 0)), conjugate(parent[1]))
    return (
        tuple(t + p for t, p in zip(turned, parent[0])),
        multiply(parent[1], child[1]),
        tuple(c * p for c, p in zip(child[2], parent[2])),
    )


def degrees_between(a, b):
    *axis, w = multiply(conjugate(a), b)
    return math.degrees(2 * math.atan2(math.hypot(*axis), abs(w)))


def to_euler(q):
    """Roll, pitch and yaw. As in the engine, a pitch within 0.08 degrees of a pole snaps to it."""
    size = math.hypot(*q)
    x, y, z, w = (each / size for each in q)
    pole = z * x - w * y
    if abs(pole) > 0.4999995:
        return 0.0, math.copysign(90, pole), math.degrees(math.copysign(2, pole) * math.atan2(x, w))
    roll = math.atan2(-2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    yaw = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return math.degrees(roll), math.degrees(math.asin(2 * pole)), math.degrees(yaw)


def from_euler(roll, pitch, yaw):
    (sr, cr), (sp, cp), (sy, cy) = (
        (math.sin(a), math.cos(a)) for a in (math.radians(d) / 2 for d in (roll, pitch, yaw))
    )
    return (
        cr * sp * sy - sr * cp * cy,
        -cr * sp * cy - sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def stored(keys):
    """The keys after a trip through nine 32-bit channels. One that barely moves becomes a constant."""
    channels = [array("f", channel) for channel in zip(*((*t, *to_euler(r), *s) for t, r, s in keys))]
    channels = [[c[0]] * len(c) if all(abs(value - c[0]) <= 1e-4 for value in c) else c for c in channels]
    return [(key[:3], from_euler(*key[3:6]), key[6:]) for key in zip(*channels)]
