"""Push touching bodies apart with impulses, one contact at a time, with Coulomb friction."""

from qarena.games.soccer.physics.floor import full_push, unslide, within
from qarena.games.soccer.physics.pitch import BALL, BALL_MASS, SPHERE_INERTIA, Body, Contact, Pitch

BOUNCING_SPEED = 0.1  # a slower ball does not come back off a wall


def _mass(first: Body, first_arm: float, second: Body, second_arm: float) -> float:
    turning = first.inverse_inertia * first_arm * first_arm + second.inverse_inertia * second_arm * second_arm
    return 1.0 / (first.inverse_mass + second.inverse_mass + turning)


def _bounce(pitch: Pitch, contact: Contact, depth: float, approach: float) -> None:
    """Make the ball as it would be had it bounced when it first touched the wall, and not a substep later."""
    ball, materials, x, y = pitch.bodies[BALL], pitch.materials, contact.normal_x, contact.normal_y
    unslide(pitch, max(depth / approach + pitch.substep_seconds - materials.bounce_lateness, 0.0))
    approach, along = -(ball.vx * x + ball.vy * y), ball.vy * x - ball.vx * y
    bounce = materials.wall_bounce - materials.bounce_fade * approach
    contact.parting_speed = max(contact.parting_speed, bounce * approach)
    ball.x += (1.0 + materials.wall_bounce) * depth * x
    ball.y += (1.0 + materials.wall_bounce) * depth * y
    ball.vx += materials.wall_drag * along * y
    ball.vy -= materials.wall_drag * along * x


def add_contact(
    pitch: Pitch, first: int, second: int, x: float, y: float, normal_x: float, normal_y: float, depth: float
) -> None:
    contact, materials = pitch.contacts[pitch.contact_count], pitch.materials
    pitch.contact_count += 1
    a, b = pitch.bodies[first], pitch.bodies[second]
    contact.first, contact.second, contact.normal_x, contact.normal_y = first, second, normal_x, normal_y
    contact.first_normal_arm = (x - a.x) * normal_y - (y - a.y) * normal_x
    contact.second_normal_arm = (x - b.x) * normal_y - (y - b.y) * normal_x
    contact.first_tangent_arm = (x - a.x) * normal_x + (y - a.y) * normal_y
    contact.second_tangent_arm = (x - b.x) * normal_x + (y - b.y) * normal_y
    contact.normal_mass = _mass(a, contact.first_normal_arm, b, contact.second_normal_arm)
    contact.tangent_mass = _mass(a, contact.first_tangent_arm, b, contact.second_tangent_arm)
    contact.coupling = a.inverse_inertia * contact.first_normal_arm * contact.first_tangent_arm
    contact.coupling += b.inverse_inertia * contact.second_normal_arm * contact.second_tangent_arm
    contact.normal_impulse = contact.tangent_impulse = 0.0
    contact.parting_speed = materials.stiffness * depth * (1.0 / pitch.substep_seconds)

    at_wall = max(first, second) > BALL
    if second != BALL:
        contact.friction = materials.robot_wall_friction if at_wall else materials.robot_robot_friction
    elif at_wall:
        contact.friction = materials.ball_wall_friction
        approach = -(b.vx * normal_x + b.vy * normal_y)
        if approach > BOUNCING_SPEED:
            _bounce(pitch, contact, depth, approach)
    else:
        contact.friction, pitch.toucher = materials.ball_robot_friction, first
    for index in (first, second):
        if index < BALL:
            pitch.wheels[index].loaded = True
            pitch.wheels[index].most_push = full_push(pitch)  # a load from outside meets all of the grip at once
            pitch.wheels[index].blocked |= second != BALL


def _push(body: Body, x: float, y: float, twist: float) -> None:
    body.vx += body.inverse_mass * x
    body.vy += body.inverse_mass * y
    body.omega += body.inverse_inertia * twist


def resolve(pitch: Pitch, contact: Contact) -> None:
    """Correct one contact's impulses for what the others have done since it was last resolved."""
    a, b = pitch.bodies[contact.first], pitch.bodies[contact.second]
    x, y = contact.normal_x, contact.normal_y

    parting = (b.vx - a.vx) * x + (b.vy - a.vy) * y
    parting += b.omega * contact.second_normal_arm - a.omega * contact.first_normal_arm
    sliding = (b.vy - a.vy) * x - (b.vx - a.vx) * y
    sliding += b.omega * contact.second_tangent_arm - a.omega * contact.first_tangent_arm

    press = max((contact.parting_speed - parting) * contact.normal_mass, -contact.normal_impulse)
    contact.normal_impulse += press
    wanted = contact.tangent_impulse - (sliding + press * contact.coupling) * contact.tangent_mass
    rub = within(wanted, contact.friction * contact.normal_impulse) - contact.tangent_impulse
    contact.tangent_impulse += rub

    push_x, push_y = press * x - rub * y, press * y + rub * x
    _push(a, -push_x, -push_y, -(press * contact.first_normal_arm + rub * contact.first_tangent_arm))
    _push(b, push_x, push_y, press * contact.second_normal_arm + rub * contact.second_tangent_arm)


def brake_rolling(pitch: Pitch, contact: Contact) -> None:
    """A rolling ball's side moves up or down against what it touches, and rubs."""
    materials = pitch.materials
    friction = materials.wall_roll_friction if contact.first > BALL else materials.robot_roll_friction
    rubbing = pitch.roll_x * contact.normal_x + pitch.roll_y * contact.normal_y
    lost = within(rubbing, friction * contact.normal_impulse * (1.0 / (SPHERE_INERTIA * BALL_MASS)))
    pitch.roll_x -= lost * contact.normal_x
    pitch.roll_y -= lost * contact.normal_y
