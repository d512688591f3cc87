// Drawing a frame: sprites of plain polygons, placed as recorded.

const LABEL_PIXELS = 12, LABEL_LETTERS = 36; // on a phone, labels shrink until so many fit across
const SIGHT_SHARE = 0.036; // the radius of the ring round the enemy, as a share of the field
const POINT = 0, LINE = 1; // the kinds of mark, of which the third is a circle

class Field {
  constructor(canvas, { scene, pieces, pieceCounts, marks }) {
    Object.assign(this, { canvas, scene, pieces, marks, starts: startsOf(pieceCounts), pen: canvas.getContext("2d") });
    const labelled = (start, step) => pieces.label.codes.slice(start, this.starts[step + 1]).filter((code) => pieces.label.table[code]);
    /** So many labels must fit side by side. */
    this.mostLabels = this.starts.reduce((most, start, step) => Math.max(most, labelled(start, step).length), 1);
    canvas.style.aspectRatio = scene.width / scene.height;
  }

  /** `enemy` is where the robot that is followed takes its enemy to be, if anywhere. */
  draw(step, enemy) {
    const { canvas, scene, pieces, pen } = this;
    this.scale = devicePixelRatio * Math.min(canvas.clientWidth / scene.width, canvas.clientHeight / scene.height);
    const [width, height] = [scene.width, scene.height].map((side) => Math.round(side * this.scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.lineWidth = devicePixelRatio;
    pen.font = `${Math.min(LABEL_PIXELS * devicePixelRatio, width / LABEL_LETTERS)}px system-ui, sans-serif`;
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.drawSprite(scene.backdrop, 0, 0, 0, 1, 1);
    for (let index = this.starts[step]; index < this.starts[step + 1]; index++) {
      const [x, y, ...pose] = ["x", "y", "angle", "length", "width"].map((name) => at(pieces[name], index));
      this.drawSprite(scene.sprites[at(pieces.sprite, index)], x, y, ...pose);
      pen.fillStyle = scene.label_colour;
      pen.fillText(at(pieces.label, index), ...this.pixel(x, y - scene.label_drop), (0.75 * width) / this.mostLabels);
    }
    for (const mark of this.marks[step]) this.drawMark(...mark);
    if (enemy) this.drawSight(enemy);
  }

  drawSight({ x, y, colour }) {
    const { pen } = this, radius = SIGHT_SHARE * Math.max(pen.canvas.width, pen.canvas.height);
    pen.save();
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 * devicePixelRatio }).beginPath();
    pen.setLineDash([(Math.PI * radius) / 8]);
    pen.arc(...this.pixel(x, y), radius, 0, 2 * Math.PI);
    pen.stroke();
    pen.restore();
  }

  /** Something that a robot has drawn. */
  drawMark(kind, colour, x, y, third, fourth) {
    const { pen, scene, scale } = this;
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour }).beginPath();
    if (kind === LINE) [this.pixel(x, y), this.pixel(third, fourth)].forEach((end) => pen.lineTo(...end));
    else pen.arc(...this.pixel(x, y), scale * (kind === POINT ? scene.point_radius : third), 0, 2 * Math.PI);
    kind === POINT ? pen.fill() : pen.stroke();
  }

  pixel(x, y) {
    const { left, bottom, height } = this.scene;
    return [(x - left) * this.scale, (bottom + height - y) * this.scale];
  }

  drawSprite(sprite, x, y, angle, length, width) {
    const { pen } = this, cos = Math.cos(angle), sin = Math.sin(angle);
    for (const [points, fill, outline] of sprite) {
      pen.beginPath();
      for (const [along, across] of points) {
        const a = along * length, b = across * width;
        pen.lineTo(...this.pixel(x + a * cos - b * sin, y + a * sin + b * cos));
      }
      pen.closePath();
      if (fill) Object.assign(pen, { fillStyle: fill }).fill();
      if (outline) Object.assign(pen, { strokeStyle: outline }).stroke();
    }
  }
}
