package org.mailfathom.platform.documents;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;

/** Turns and scales a decoded picture, and puts it on an opaque background. */
final class PictureScaler {
    private static final int SAMPLES_PER_SIDE = 300;
    private static final int MIN_LIGHT_LEVEL = 200;

    private PictureScaler() {}

    static Rectangle2D boundsOf(BufferedImage picture, AffineTransform transform) {
        return transform.createTransformedShape(picture.getRaster().getBounds()).getBounds2D();
    }

    /** The type is one of {@link BufferedImage}'s. */
    static BufferedImage draw(BufferedImage picture, AffineTransform upright, double scale, int type) {
        // Interpolation looks only at neighbours, so a step below a half would skip thin lines.
        double step = Math.max(scale, 0.5);
        var transform = AffineTransform.getScaleInstance(step, step);
        transform.concatenate(upright);
        Rectangle2D bounds = boundsOf(picture, transform);
        var drawn = new BufferedImage(
                Math.max(1, (int) Math.round(bounds.getWidth())),
                Math.max(1, (int) Math.round(bounds.getHeight())),
                type);
        Graphics2D canvas = drawn.createGraphics();
        canvas.setColor(isLightOnTransparent(picture) ? Color.DARK_GRAY : Color.WHITE);
        canvas.fillRect(0, 0, drawn.getWidth(), drawn.getHeight());
        canvas.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        canvas.translate(-bounds.getX(), -bounds.getY());
        canvas.drawImage(picture, transform, null);
        canvas.dispose();
        return scale >= step ? drawn : draw(drawn, new AffineTransform(), scale / step, type);
    }

    /** Such a picture is made for a dark page, and would vanish on white. */
    private static boolean isLightOnTransparent(BufferedImage picture) {
        if (!picture.getColorModel().hasAlpha()) {
            return false;
        }
        int light = 0;
        int dark = 0;
        for (int y = 0; y < picture.getHeight(); y += 1 + picture.getHeight() / SAMPLES_PER_SIDE) {
            for (int x = 0; x < picture.getWidth(); x += 1 + picture.getWidth() / SAMPLES_PER_SIDE) {
                var pixel = new Color(picture.getRGB(x, y), true);
                if (pixel.getAlpha() >= 128) {
                    boolean isLight = pixel.getRed() + pixel.getGreen() + pixel.getBlue() >= 3 * MIN_LIGHT_LEVEL;
                    light += isLight ? 1 : 0;
                    dark += isLight ? 0 : 1;
                }
            }
        }
        return light > 100 * dark;
    }
}
